package flow_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"selenium-flow/shared/flows/flow"
)

func TestAFlowInUTF16MeansTheSame(t *testing.T) {
	const yaml = "description: Zoë 😀\r\nsteps:\r\n  - tool: navigate\r\n    args: {url: about:blank}\r\n"
	want := content(t, parse(t, yaml))
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		save := func(text string) string {
			saved, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return saved
		}
		// The cap counts the text, not how it was saved.
		for _, text := range []string{yaml, want, yaml + "#" + strings.Repeat("x", flow.MaxBytes-len(yaml)-1)} {
			if got := content(t, parse(t, save(text))); got != want {
				t.Errorf("%.40q gives %s", text, got)
			}
		}
		for saved, place := range map[string]flow.Position{
			save("a: é\nb: *c"):           {Line: 2, Column: 4},
			save("a: é\nb: 😀") + "x":      {Line: 2, Column: 5},
			save("{\"a\":\n\"\\ud83d\"}"): {Line: 2, Column: 2},
		} {
			_, err := flow.Parse([]byte(saved))
			if problems, _ := errors.AsType[flow.Problems](err); len(problems) != 1 || problems[0].Position != place {
				t.Errorf("%q gives %v, want %v", saved, err, place)
			}
		}
	}
}
