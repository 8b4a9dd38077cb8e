package files

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"selenium-flow/shared/access/caller"
)

func FuzzURI(f *testing.F) {
	for _, seed := range []string{"workspace://files/a%20b.txt", "session://x/downloads/100%", "run://runs/0123456789abcdefghi/files/é", "workspace://files/%2e%2e"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, uri string) {
		_, uri = SplitURI(uri)
		ref, err := ParseURI(uri)
		// Files never holds a reserved name.
		if err != nil || ref.Folder == Kept && reserved(ref.File) {
			return
		}
		if again, err := ParseURI(ref.URI()); err != nil || again != ref {
			t.Errorf("%q is %+v, whose URI %q is %+v: %v", uri, ref, ref.URI(), again, err)
		}
	})
}

func FuzzLink(f *testing.F) {
	links, signed := Links{Key: "key", TTL: time.Hour}, Target{Kind: "kept", Workspace: "shop", Name: "a b.txt"}
	f.Add(links.to(caller.Caller{BaseURL: "http://localhost"}, signed))
	f.Add(strings.Replace(links.to(caller.Caller{}, signed), "shop", "shop/x", 1))
	f.Fuzz(func(t *testing.T, link string) {
		parsed, err := url.Parse(link)
		if err != nil {
			return
		}
		if target, _, err := links.Check(parsed); err == nil && target != signed {
			t.Errorf("%q opens %+v", link, target)
		}
	})
}
