package store_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"selenium-flow/shared/aws/store"
)

func pagesOf(t *testing.T, k store.SessionKey, ttl time.Duration) (pages []string) {
	for _, visit := range must(records.History(t.Context(), k, ttl)) {
		pages = append(pages, visit.URL)
	}
	return pages
}

func TestHistoryKeepsOnePageAnOriginAndOneQuery(t *testing.T) {
	k := newKey()
	for range 2 {
		must(0, records.RecordVisits(t.Context(), k, []string{
			"http://a.test/old", "https://me:password@a.test/?q#f", "about:blank", "http://b.test/?q", "http://a.test/new?q",
		}, time.Hour))
		equal(t, "history", pagesOf(t, k, time.Hour), []string{"http://a.test/new?q", "http://b.test/", "https://a.test/"})
	}
	equal(t, "history past its time", pagesOf(t, k, 0), nil)
}

func TestHistoryFitsAnItemHoweverLongItsPages(t *testing.T) {
	for _, length := range []int{2000, 16000} {
		k := newKey()
		var pages []string
		for i := range 120 {
			pages = append(pages, fmt.Sprintf("http://site%d.test/%s", i, strings.Repeat("a", length)))
		}
		must(0, records.RecordVisits(t.Context(), k, pages, time.Hour))
		visits := must(records.History(t.Context(), k, time.Hour))
		equal(t, "count, newest and oldest", []any{len(visits), visits[0].URL, visits[len(visits)-1].Origin}, []any{100, pages[119], "http://site20.test"})
	}
}

func TestVisitsThatRaceAreAllKept(t *testing.T) {
	k := newKey()
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			must(0, records.RecordVisits(t.Context(), k, []string{fmt.Sprintf("http://site%d.test/", i)}, time.Hour))
		})
	}
	writers.Wait()
	equal(t, "visits", len(pagesOf(t, k, time.Hour)), 8)
}
