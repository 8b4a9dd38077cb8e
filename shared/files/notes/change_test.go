package notes

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
)

// table is one workspace's notes. The store's own tests hold it to the same conditions.
type table struct {
	notes map[string]store.Note
	lists int
	// beforeDelete lets another writer in.
	beforeDelete func()
}

func (*table) AnnounceNotes(context.Context, string) error { return nil }
func (*table) KeepWorkspace(context.Context, string) error { return nil }

func (t *table) Note(_ context.Context, _, key string) (store.Note, error) { return t.notes[key], nil }

func (t *table) Notes(context.Context, string, bool) ([]store.Note, error) {
	t.lists++
	return slices.Collect(maps.Values(t.notes)), nil
}

func (t *table) PutNote(_ context.Context, _, key, was string, next store.Note) (bool, error) {
	if t.notes[key].Revision != was {
		return false, nil
	}
	t.notes[key] = next
	return true, nil
}

func (t *table) DeleteNote(_ context.Context, _, key, revision string) (bool, error) {
	if other := t.beforeDelete; other != nil {
		t.beforeDelete = nil
		other()
	}
	if t.notes[key].Revision != revision {
		return false, nil
	}
	delete(t.notes, key)
	return true, nil
}

var (
	operator = caller.Caller{Workspace: "w", Principal: caller.Admin(), Operator: true}
	agent    = caller.Caller{Workspace: "w", Principal: caller.Admin()}
	keyed    = caller.Caller{Workspace: "w", Principal: &caller.Principal{Kind: caller.KindKey, Subject: new("bot"), ID: "1"}}
)

type world struct {
	*Service
	*testing.T
	table *table
}

func newWorld(t *testing.T) world {
	records := &table{notes: map[string]store.Note{}}
	return world{New(records), t, records}
}

func (w world) save(by caller.Caller, draft Draft) Saved {
	w.Helper()
	saved, err := w.Save(w.Context(), by, draft)
	if err != nil {
		w.Fatal(err)
	}
	return saved
}

func (w world) refuses(kind fault.Kind) func(any, error) {
	return func(_ any, err error) {
		if w.Helper(); !fault.Is(err, kind) {
			w.Errorf("got %v, want status %d", err, kind.Status())
		}
	}
}

func TestNobodyReplacesWhatTheyHaveNotSeen(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	conflict := w.refuses(fault.Conflict)
	first := w.save(operator, Draft{Name: "Shop/Hours", Text: "one", Sites: []string{"shop.example"}})
	conflict(w.Save(ctx, agent, Draft{Name: "shop/hours", Text: "two"}))
	conflict(w.Save(ctx, operator, Draft{Name: "shop/hours", Text: "two", Revision: NoRevision}))
	conflict(w.Delete(ctx, keyed, "shop/hours", ""))
	if same := w.save(keyed, Draft{Name: "shop/hours", Text: "one"}); same.Replaced || same.AuthorKind != "operator" {
		t.Errorf("a save of the same text gave %+v", same)
	}

	second := w.save(keyed, Draft{Name: " SHOP / hours", Text: "two", Revision: first.Revision})
	if want := (Heading{"Shop/Hours", "note://notes/Shop/Hours", "bot", "agent"}); second.Heading != want || !second.Replaced || len(second.Sites) != 1 {
		t.Errorf("got %+v", second)
	}
	conflict(w.Save(ctx, operator, Draft{Name: "shop/hours", Text: "three", Revision: first.Revision}))
	conflict(w.Save(ctx, agent, Draft{Name: "shop/hours", Text: "three"}))
	third := w.save(keyed, Draft{Name: "shop/hours", Text: "three", Sites: []string{}})
	if deleted, err := w.Delete(ctx, keyed, "shop/hours", ""); len(third.Sites) != 0 || !deleted.Deleted {
		t.Errorf("got %+v, then %+v, %v", third, deleted, err)
	}
	conflict(w.Save(ctx, operator, Draft{Name: "shop/hours", Text: "four", Revision: third.Revision}))
}

func TestAMoveLosesNothing(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	a := w.save(keyed, Draft{Name: "a", Text: "of a"})
	w.save(operator, Draft{Name: "b", Text: "of b"})
	w.refuses(fault.Conflict)(w.Move(ctx, "w", "a", "B", a.Revision))
	w.table.beforeDelete = func() { w.save(keyed, Draft{Name: "a", Text: "newer"}) }
	w.refuses(fault.Conflict)(w.Move(ctx, "w", "a", "c", a.Revision))
	w.refuses(fault.Conflict)(w.Move(ctx, "w", "a", "c", a.Revision))
	for _, to := range [][2]string{{"a", "c/d"}, {"c/d", "C/D"}} {
		if _, err := w.Move(ctx, "w", to[0], to[1], w.table.notes[to[0]].Revision); err != nil {
			t.Fatal(err)
		}
	}
	if moved := w.table.notes["c/d"]; len(w.table.notes) != 2 || moved.Name != "C/D" || moved.Text != "newer" || moved.Author.Name != "bot" || w.table.notes["b"].Text != "of b" {
		t.Errorf("the notes are %+v", w.table.notes)
	}
}

func TestLimits(t *testing.T) {
	w, ctx, full := newWorld(t), t.Context(), strings.Repeat("x", maxText)
	var sites []string
	for i := range maxSites + 1 {
		sites = append(sites, fmt.Sprintf("s%d.example", i))
	}
	w.refuses(fault.TooLarge)(w.Save(ctx, agent, Draft{Name: "a", Text: full + "x"}))
	w.refuses(fault.Invalid)(w.Save(ctx, agent, Draft{Name: "a", Text: " \n"}))
	w.refuses(fault.Invalid)(w.Save(ctx, agent, Draft{Name: "a", Text: "x", Sites: sites}))
	for i := range maxTotal / maxText {
		w.save(agent, Draft{Name: fmt.Sprint(i), Text: full, Sites: sites[1:]})
	}
	w.refuses(fault.Invalid)(w.Save(ctx, agent, Draft{Name: "a", Text: "x"}))
	for i := range MaxNotes {
		w.save(agent, Draft{Name: fmt.Sprint(i), Text: "x"})
	}
	w.refuses(fault.Invalid)(w.Save(ctx, agent, Draft{Name: "a", Text: "x"}))
	w.save(agent, Draft{Name: "0", Text: "longer"})
}

func TestHereIsBoundedAndAsksOnlyAfterAChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		w.save(operator, Draft{Name: "handbook", Text: "x", Sites: []string{"*.example.com"}})
		w.save(operator, Draft{Name: "elsewhere", Text: "x", Sites: []string{"other.example"}})
		for i := range maxHere + 2 {
			time.Sleep(time.Second)
			w.save(agent, Draft{Name: fmt.Sprint(i), Text: "x", Sites: []string{"shop.example.com"}})
		}
		ask := func(changed int64, wantLists int) {
			t.Helper()
			w.table.lists = 0
			here, _ := w.Here(t.Context(), "w", SiteOf("https://shop.example.com/"), changed)
			if len(here) != maxHere || here[0].Name != "handbook" || here[1].Name != "11" || w.table.lists != wantLists {
				t.Errorf("got %v with %d requests", here, w.table.lists)
			}
		}
		ask(0, 1)
		ask(0, 0)
		ask(time.Now().UnixMilli(), 1)
		time.Sleep(trustFor)
		ask(0, 1)
	})
}

func TestASearchSeesOnlyTheScrubbedText(t *testing.T) {
	w := newWorld(t)
	w.save(operator, Draft{Name: "a", Text: "The code is tok9931x."})
	for words, want := range map[string]int{"tok99": 0, "code": 1} {
		found, err := w.List(t.Context(), "w", Query{Words: words, Limit: 5, Scrub: strings.NewReplacer("tok9931x", "[hidden]").Replace})
		if err != nil || found.Count != want || strings.Contains(fmt.Sprint(found), "tok99") {
			t.Errorf("%s: got %+v, %v", words, found, err)
		}
	}
}
