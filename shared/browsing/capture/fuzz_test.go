package capture

import "testing"

func FuzzQuery(f *testing.F) {
	f.Add(" Error ", "3")
	f.Add("", "-1")
	f.Fuzz(func(t *testing.T, level, pages string) {
		q, err := ParseQuery(map[string]string{"level": level, "pages": pages}, "level", "error")
		if err == nil && (q.Pages < 1 || q.Pages > maxPages || q.Only != "all" && q.Only != "error") {
			t.Errorf("%q and %q gave %+v", level, pages, q)
		}
	})
}
