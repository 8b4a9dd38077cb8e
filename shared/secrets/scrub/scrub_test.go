package scrub_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"html"
	"math/rand/v2"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/secrets/scrub"
)

const marker = "[secret:s/k]"

func hiding(value string, reach scrub.Reach) scrub.Scrubber {
	return scrub.Scrubber{scrub.NewSet([]scrub.Value{{Marker: marker, Text: value, Reach: reach}})}
}

func reversed(text string) string {
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

var escapes = []func(string) string{
	url.QueryEscape, url.PathEscape, html.EscapeString,
	func(text string) string { encoded, _ := json.Marshal(text); return unquoted(string(encoded)) },
}

var encodings = []func(string) string{
	func(text string) string { return text },
	reversed,
	func(text string) string { return hex.EncodeToString([]byte(text)) },
	func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) },
}

func TestAnEchoIsHiddenHoweverItIsWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune(`abcXYZ0189!"#$&'()*+,-./:;<=>?@[]^_{|}~ éß漢`)
	for range 3000 {
		runes := make([]rune, 8+random.IntN(20))
		for i := range runes {
			runes[i] = alphabet[random.IntN(len(alphabet))]
		}
		value, encoding := string(runes), random.IntN(len(encodings))
		// A page that echoes each key shows the value's start.
		shown := value
		if encoding < 3 && random.IntN(2) == 0 {
			shown = string(runes[:4+random.IntN(len(runes)-4)])
		}
		shown = encodings[encoding](shown)
		for range random.IntN(3) {
			shown = escapes[random.IntN(len(escapes))](shown)
		}
		s := hiding(value, scrub.Growing)
		if got := s.Text("«" + shown + "»"); got != "«"+marker+"»" || s.Text(got) != got {
			t.Fatalf("%q, shown as %q, gives %q", value, shown, got)
		}
	}
}

func TestHowMuchOfAValueMustShow(t *testing.T) {
	const value = "Hunter-2-hunter"
	basic := base64.StdEncoding.EncodeToString([]byte("ada:" + value))
	for text, from := range map[string]scrub.Reach{
		strings.ToUpper(value): scrub.Whole, basic: scrub.Whole, value[:9] + "…": scrub.Cut, reversed(value)[:9] + "…": scrub.Cut,
		value[:4]: scrub.Growing, value[:3]: scrub.Growing + 1, "a hunter": scrub.Growing + 1,
	} {
		for reach := scrub.Whole; reach <= scrub.Growing; reach++ {
			if got := hiding(value, reach).Text(text); strings.Contains(got, marker) != (reach >= from) {
				t.Errorf("%q with reach %d gives %q", text, reach, got)
			}
		}
	}
}

func TestAVeryShortValueLeavesTheStructure(t *testing.T) {
	type result struct {
		Text   string
		Link   string `scrub:"-"`
		Script json.RawMessage
		List   []string
	}
	given := result{"e", "e", json.RawMessage(`{"level":[true,false,"e"],"e":1e3}`), []string{"e"}}
	want := result{marker, "e", json.RawMessage(`{"level":[true,false,` + strconv.Quote(marker) + `],` + strconv.Quote(marker) + `:1e3}`), []string{marker}}
	if got := hiding("e", scrub.Growing).Result(given); !reflect.DeepEqual(got, want) || given.List[0] != "e" {
		t.Errorf("got %s, and the original is %s", got, given)
	}
}

func TestAnErrorIsScrubbedForTheCallerAndTheLog(t *testing.T) {
	cause := errors.New("saw 73914682")
	got := hiding("73914682", scrub.Whole).Error(fault.New(fault.Invalid, "No %s.", "73914682").Because(cause))
	if strings.Contains(got.Error()+fault.Trace(got), "7391") || !errors.Is(got, cause) || !fault.Is(got, fault.Invalid) {
		t.Errorf("got %v, with the trace %s", got, fault.Trace(got))
	}
}
