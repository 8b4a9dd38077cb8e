package keeping_test

import (
	"net/http"
	"strings"
	"testing"

	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/tests/harness"
)

func TestWhatGoesWithABrowserIsNamed(t *testing.T) {
	t.Parallel()
	k := newKeeper(t)
	second := k
	second.Client = k.With("Sf-Session", "second")
	second.Open(nil)
	k.keep(t, k.download(t, "kept.csv", "1").URI)
	k.download(t, "first.csv", "2")
	k.Act("navigate", object{"url": k.site.Page("signed in")})
	second.download(t, "second.csv", "3")

	losses := harness.Read[admin.Losses](k.admin, k.at+"/losses").Sessions
	if len(losses) != 2 {
		t.Fatalf("the losses are %+v", losses)
	}
	want(t, "the downloads", [][]string{losses[0].Downloads, losses[1].Downloads}, [][]string{{"first.csv"}, {"second.csv"}})
	want(t, "the unsaved sites", losses[0].UnsavedSites, []string{"127.0.0.1"})
	want(t, "an end", decoded[session.LostDownloads](t, second.OK(http.MethodDelete, "/browser", nil)).DownloadsLost, []string{"second.csv"})

	k.keep(t, k.download(t, "again.csv", "5").URI)
	k.anew(t, "again.csv", "6")
	stack.Grid.Reap(t, *harness.Read[admin.Row](k.admin, k.at+"/session").SessionID)
	reopened := decoded[session.Outcome](t, k.Act("script", object{"script": "return 1"})).Reopened
	if reopened == nil || !strings.Contains(reopened.Message, "first.csv") || !strings.Contains(reopened.Message, "again.csv") || strings.Contains(reopened.Message, "kept.csv") {
		t.Errorf("the reopen said %+v", reopened)
	}

	k.download(t, "third.csv", "4")
	want(t, "an open that replaces", decoded[session.LostDownloads](t, k.Open(object{"fresh": true})).DownloadsLost, []string{"third.csv"})
	want(t, "an end with none", k.OK(http.MethodDelete, "/browser", nil).Body["downloads_lost"], nil)
	want(t, "with no browser", harness.Read[admin.Losses](k.admin, k.at+"/losses").Sessions, []admin.Loss{})
}
