package browser

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func rows(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, "|%d|[item %[1]d](/items/%[1]d)|\n", i)
	}
	return text.String()
}

const tableHead = "|n|what|\n|---|---|\n"

func TestMarkdownKeepsTextAsItStands(t *testing.T) {
	got, err := Markdown(`<h1>a_b *c* &lt;d&gt; &amp;amp; R&amp;D</h1><table><tr><th>x</th><th>y</th></tr><tr><td>1|2</td><td><a href="/p?a=1&amp;b=2">go</a></td></tr></table>`)
	if want := "# a_b *c* <d> &amp; R&D\n\n|x|y|\n|---|---|\n|1\\|2|[go](/p?a=1&b=2)|"; err != nil || got != want {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
}

func TestThePartsMakeUpTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var text strings.Builder
		for range random.IntN(30) {
			fmt.Fprintf(&text, "%d%s\n\n", random.Int(), strings.Repeat([]string{"é", `a "b" `, "字"}[random.IntN(3)], random.IntN(700)))
		}
		var read strings.Builder
		for request := (PartRequest{MaxBytes: 250 + random.IntN(3000)}); ; {
			part := request.Of(text.String())
			if ReadingSize(part.Content) > request.MaxBytes || !utf8.ValidString(part.Content) {
				t.Fatalf("a part of %d bytes for %d", ReadingSize(part.Content), request.MaxBytes)
			}
			read.WriteString(part.Content)
			if request.Cursor = part.Cursor; part.Cursor == "" {
				break
			}
		}
		if strings.ReplaceAll(read.String(), "\n", "") != strings.ReplaceAll(text.String(), "\n", "") {
			t.Fatalf("read %d bytes of %d", read.Len(), text.Len())
		}
	}
}

func TestACursorOutlastsAChangeAboveIt(t *testing.T) {
	request := PartRequest{MaxBytes: 300}
	first := request.Of("Now 9:59\n\n" + tableHead + rows(0, 50))
	request.Cursor = first.Cursor
	shown := strings.Count(first.Content, "item ")
	if next := request.Of("It is now 10:00, and there is a new message\n\n" + tableHead + rows(0, 50)); !strings.HasPrefix(next.Content, tableHead+rows(shown, shown+2)) {
		t.Errorf("after %d rows came %q", shown, next.Content)
	}
}

func TestFindGivesRowsWithTheirHeadingAndHead(t *testing.T) {
	text := "# Shop\n\nAll of ITEM   17 is sold.\n\n## Stock\n\n" + tableHead + rows(0, 100) + "\n## Other\n\nNothing"
	part := PartRequest{Find: "item 17", MaxBytes: 1000}.Of(text)
	if want := "# Shop\nAll of ITEM   17 is sold.\n## Stock\n" + tableHead + rows(17, 18); part.Content+"\n" != want || *part.Matches != 2 {
		t.Errorf("got %q", part.Content)
	}
	if part := (PartRequest{Find: "/items/", MaxBytes: 1000}).Of(text); part.Content != "" || *part.Matches != 0 {
		t.Errorf("got %q", part.Content)
	}
}
