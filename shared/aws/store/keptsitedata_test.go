package store_test

import (
	"testing"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
)

func TestKeptSiteDataFollowsItsUserAndNoNamesake(t *testing.T) {
	ctx := t.Context()
	user := func(subject, name string) caller.Caller {
		return caller.Caller{Workspace: t.Name(), Principal: &caller.Principal{Kind: caller.KindOIDC, ID: "issuer", Subject: &subject, Username: &name}}
	}
	finds := func(by caller.Caller) string {
		must(0, records.MoveOwnSiteData(ctx, by))
		if kept := must(records.FindSiteData(ctx, by, store.Session{})); kept != nil {
			return kept.SiteData.Object
		}
		return ""
	}
	ada := user("1", "ada")
	keep := func(object string, changed int64) {
		must(0, records.KeepSiteData(ctx, store.KeyOf(ada), store.KeptSiteData{SiteData: store.SiteData{Object: object, Changed: changed}, Holder: ada.Principal}, later()))
	}
	keep("latest", 2)
	keep("delivered late", 1)
	must(0, records.NoteOwnSiteData(ctx, store.KeyOf(ada), ada.Principal, later()))

	equal(t, "a namesake's", finds(user("2", "ada")), "")
	for _, name := range []string{"ada", "bea", "cy", "ada"} {
		equal(t, "as "+name, finds(user("1", name)), "latest")
	}
}
