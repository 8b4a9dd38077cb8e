package browser

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzRead(f *testing.F) {
	f.Add("<h1>Orders</h1><table><tr><th>A<th>B<tr><td>1|2<td>é</table><p>"+strings.Repeat("word ", 200), "", "")
	f.Add("<ul><li>a<li><a href='x'>b</a></ul><pre>\n|</pre>", "b", "9")
	f.Fuzz(func(t *testing.T, html, find, cursor string) {
		markdown, err := Markdown(strings.ToValidUTF8(html, ""))
		if err != nil {
			return
		}
		if CheckCursor(cursor) == nil {
			PartRequest{Find: find, Cursor: cursor, MaxBytes: 300}.Of(markdown)
		}
		request := PartRequest{Find: find, MaxBytes: 300}
		for range len(markdown) + 1 {
			part := request.Of(markdown)
			if ReadingSize(part.Content) > request.MaxBytes || !utf8.ValidString(part.Content) {
				t.Fatalf("a part is %q", part.Content)
			}
			if request.Cursor = part.Cursor; part.Cursor == "" {
				return
			}
		}
		t.Error("the parts never end")
	})
}
