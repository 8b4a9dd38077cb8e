package store_test

import (
	"crypto/rand"
	"slices"
	"testing"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
	"selenium-flow/tests/harness"
)

// Each test here tries writes both where their conditions hold and where they fail.

func earlier() time.Time { return time.Now().Add(-time.Hour) }

func applied(t *testing.T, what string, want bool) func(bool, error) {
	return func(got bool, err error) {
		t.Helper()
		equal(t, what, must(got, err), want)
	}
}

// awaitIndex waits until the index has caught up with the writes so far. It takes them in order.
func awaitIndex(t *testing.T) {
	k := newKey()
	must(0, records.TouchWorkspace(t.Context(), k, time.Now(), later()))
	harness.Eventually(t, "the index", func() bool { return slices.Contains(must(records.SessionsUsedSince(t.Context(), earlier())), k) })
}

func read(t *testing.T, k store.SessionKey) store.Session {
	return must(records.Session(t.Context(), k))
}

func TestOnlyTheCallWithTheTurnWrites(t *testing.T) {
	k, record := opened(t)
	ctx, lapses := t.Context(), later()
	first, _ := join(t, k, "a.b", later())
	second, _ := join(t, k, "c", later())
	for _, try := range []struct {
		store.Ticket
		generation int64
		want       bool
	}{{second, 1, false}, {first, 2, false}, {first, 1, true}} {
		applied(t, "a secret", try.want)(records.NoteTyped(ctx, try.Ticket, try.generation, "typed"))
		applied(t, "site data", try.want)(records.SetSiteData(ctx, try.Ticket, try.generation, store.SiteData{Object: "one"}))
		applied(t, "a browser", try.want)(records.Rebind(ctx, try.Ticket, try.generation, record.State.Browser))
		next := record.State
		next.Page = ""
		must(0, records.Park(ctx, try.Ticket, try.generation, next, false, lapses.Add(time.Hour), later()))
		equal(t, "parked", read(t, k).State.Page == "", try.want)
	}
	equal(t, "parked until", read(t, k).Leases["a.b"], lapses.Add(time.Hour).UnixMilli())
	equal(t, "unparked", must(records.Unpark(ctx, first, lapses)).Leases["a.b"], lapses.UnixMilli())
	applied(t, "leaving", true)(records.Leave(ctx, first))
	equal(t, "leases after a late unpark", len(must(records.Unpark(ctx, first, lapses)).Leases), 1)

	must(0, records.NoteEntered(ctx, k, "entered"))
	must(0, records.DropTyped(ctx, k, store.TypedSecrets{"typed", "other"}))
	equal(t, "secrets", read(t, k).Secrets, store.TypedSecrets{"entered"})
}

func TestNoWriteMakesASessionOrAWorkspace(t *testing.T) {
	k, ctx := newKey(), t.Context()
	must(0, records.NoteEntered(ctx, k, "entered"))
	must(0, records.DropTyped(ctx, k, store.TypedSecrets{"entered"}))
	must(0, records.SetSub(ctx, k, true, later()))
	must(0, records.Demote(ctx, k, store.MainMoved{}))
	must(0, records.ForgetMove(ctx, k))
	must(0, records.ExtendSession(ctx, k, later()))
	applied(t, "a capture", false)(records.SwapCapture(ctx, k, nil, &store.Capture{Object: "one"}))
	equal(t, "session", read(t, k), store.Session{})
	must(0, records.UnregisterSession(ctx, k))
	must(0, records.KeepWorkspaceUntil(ctx, k.Workspace, later()))
	equal(t, "registered", must(records.RegisterSession(ctx, k)), store.Workspace{})
	applied(t, "archiving", false)(records.Archive(ctx, k.Workspace, true))
}

func TestPointersAreSwappedOnlyAsTheyWereRead(t *testing.T) {
	k, ctx := newKey(), t.Context()
	one, two, three := store.SiteData{Object: "one", Changed: 1}, store.SiteData{Object: "two", Changed: 2}, store.SiteData{Object: "three"}
	record := must(records.Bind(ctx, k, 0, stateWith("first"), &one, later()))
	equal(t, "bound with more", must(records.Bind(ctx, k, 1, record.State, &two, later())).SiteData.Object, "one")
	a, b := &store.Capture{Object: "a"}, &store.Capture{Object: "b"}
	for range 2 {
		applied(t, "site data", true)(records.SwapSiteData(ctx, k, one, two))
		applied(t, "a first capture", true)(records.SwapCapture(ctx, k, nil, a))
	}
	applied(t, "stale site data", false)(records.SwapSiteData(ctx, k, one, three))
	applied(t, "another first capture", false)(records.SwapCapture(ctx, k, nil, b))
	applied(t, "the next capture", true)(records.SwapCapture(ctx, k, a, b))
	applied(t, "clearing a stale capture", false)(records.SwapCapture(ctx, k, a, nil))
	applied(t, "clearing the capture", true)(records.SwapCapture(ctx, k, b, nil))
	must(0, records.ForgetSiteData(ctx, k, one))
	must(0, records.ClearLapsed(ctx, k))
	equal(t, "still there", read(t, k).SiteData.Object, "two")
	must(0, records.ForgetSiteData(ctx, k, two))
	equal(t, "forgotten", read(t, k).SiteData, nil)
	applied(t, "deleting a stale session", false)(records.DeleteSession(ctx, k, record))
	applied(t, "deleting the session", true)(records.DeleteSession(ctx, k, read(t, k)))

	equal(t, "lapsed", must(records.Bind(ctx, k, 0, record.State, &one, earlier())).Lapsed, true)
	must(0, records.ClearLapsed(ctx, k))
	equal(t, "cleared", read(t, k).Lapsed, false)

	by := caller.Caller{Workspace: k.Workspace, Session: k.Session, Operator: true}
	kept := func() *store.KeptSiteData { return must(records.FindSiteData(ctx, by, store.Session{})) }
	must(0, records.KeepSiteData(ctx, k, store.KeptSiteData{SiteData: two}, later()))
	must(0, records.KeepSiteData(ctx, k, store.KeptSiteData{SiteData: one}, later()))
	must(0, records.ForgetKeptSiteData(ctx, k, one))
	equal(t, "the later copy", kept().SiteData, two)
	applied(t, "a stale copy", false)(records.SwapKeptSiteData(ctx, k, one, three))
	applied(t, "the copy", true)(records.SwapKeptSiteData(ctx, k, two, three))
	must(0, records.ForgetKeptSiteData(ctx, k, three))
	equal(t, "no copy", kept(), nil)
}

func TestControlIsOneViewersAtATime(t *testing.T) {
	k, _ := opened(t)
	ctx := t.Context()
	join(t, k, "ahead", later())
	take := func(viewer string, since, browser int64) store.Session {
		return must(records.TakeControl(ctx, k, store.Control{Viewer: viewer, Since: since, Browser: browser, Until: later().UnixMilli()}))
	}
	equal(t, "of another browser", take("a", 1, 9).Control, nil)
	equal(t, "ahead", take("a", 1, 0).Ahead, []string{"ahead"})
	equal(t, "taken", take("b", 2, 0).Control.Viewer, "a")
	must(0, records.NoteTrail(ctx, k, "a", store.Trail{Dropped: 1}))
	must(0, records.NoteTrail(ctx, k, "b", store.Trail{Dropped: 2}))
	equal(t, "trail", read(t, k).Control.Trail.Dropped, 1)
	equal(t, "ended by another", must(records.ControlUntil(ctx, k, "b", earlier())).Controlled(), true)
	ended := *must(records.ControlUntil(ctx, k, "a", earlier())).Control
	equal(t, "renewed after its end", must(records.ControlUntil(ctx, k, "a", later())).Controlled(), false)
	must(0, records.NoteTold(ctx, k, ended))
	equal(t, "told", read(t, k).Control.Told, true)
	next := *take("b", 2, 0).Control
	must(0, records.NoteTold(ctx, k, ended))
	must(0, records.ForgetControl(ctx, k, ended))
	equal(t, "the next", []any{read(t, k).Control.Viewer, read(t, k).Control.Told}, []any{"b", false})
	must(0, records.ForgetControl(ctx, k, next))
	equal(t, "forgotten", read(t, k).Control, nil)
}

func TestViewersSlotsAndTickets(t *testing.T) {
	k, ctx, id := newKey(), t.Context(), rand.Text()
	applied(t, "a free slot", true)(records.TakeViewerSlot(ctx, k, 0, "a", later()))
	applied(t, "another's", false)(records.TakeViewerSlot(ctx, k, 0, "b", later()))
	applied(t, "its own", true)(records.TakeViewerSlot(ctx, k, 0, "a", earlier()))
	applied(t, "an expired one", true)(records.TakeViewerSlot(ctx, k, 0, "b", later()))

	applied(t, "no ticket", false)(records.UseViewerTicket(ctx, id, "a"))
	applied(t, "keeping no viewer", false)(records.KeepViewer(ctx, id, later()))
	must(0, records.AddViewerTicket(ctx, id, later()))
	must(0, records.AddViewer(ctx, id, later()))
	for _, connection := range []string{"a", "a", "b"} {
		applied(t, "the ticket, by "+connection, connection == "a")(records.UseViewerTicket(ctx, id, connection))
	}
	applied(t, "keeping the viewer", true)(records.KeepViewer(ctx, id, later()))
	equal(t, "listed", must(records.Viewers(ctx))[0].Connection, id)
	must(0, records.RemoveViewer(ctx, id))
	equal(t, "viewers", len(must(records.Viewers(ctx))), 0)
}

func TestAWorkspaceListsItsSessionsAndOutlastsWhatItHolds(t *testing.T) {
	k, record := opened(t)
	ctx, other, far := t.Context(), store.SessionKey{Workspace: k.Workspace, Session: "other"}, time.Unix(later().Unix()+9000, 0)
	entry := func() store.Workspace { return must(records.Workspace(ctx, k.Workspace)) }
	must(0, records.TouchWorkspace(ctx, k, time.Now(), later()))
	must(records.RegisterSession(ctx, k))
	equal(t, "main", must(records.RegisterSession(ctx, other)).Main, k.Session)
	applied(t, "in place of a third", false)(records.SwapMain(ctx, other, "third"))
	applied(t, "in place of the main one", true)(records.SwapMain(ctx, other, k.Session))
	must(0, records.UnregisterSession(ctx, k))
	equal(t, "sessions", entry().Sessions, []string{"other"})

	for _, forget := range []func() error{func() error { return records.ForgetMove(ctx, k) }, func() error { return records.SetSub(ctx, k, false, later()) }} {
		must(0, records.Demote(ctx, k, store.MainMoved{To: "other"}))
		equal(t, "demoted", []any{read(t, k).State.Sub, read(t, k).Moved.To}, []any{true, "other"})
		must(0, forget())
		equal(t, "the move", read(t, k).Moved, nil)
	}
	equal(t, "the state", read(t, k).State, record.State)
	for _, until := range []time.Time{far, later()} {
		must(0, records.ExtendSession(ctx, k, until))
		must(0, records.KeepWorkspaceUntil(ctx, k.Workspace, until))
		must(0, records.TouchWorkspace(ctx, k, time.Now(), later()))
		equal(t, "expiries", []int64{read(t, k).Expires, entry().Expires}, []int64{far.Unix(), far.Unix()})
	}
	applied(t, "archiving", true)(records.Archive(ctx, k.Workspace, true))
	for range 2 {
		must(0, records.KeepWorkspace(ctx, k.Workspace))
	}
	awaitIndex(t)
	for _, page := range []store.WorkspacePage{{Archived: true, Limit: 9}, {Prefix: k.Workspace, Limit: 9}} {
		found, next, err := records.Workspaces(ctx, page)
		equal(t, "page", []any{found, next, err}, []any{[]store.Workspace{entry()}, "", nil})
	}
	must(0, records.TouchWorkspace(ctx, k, time.Now(), later()))
	equal(t, "kept", []any{entry().Expires, entry().Archived()}, []any{store.Forever.Unix(), false})

	must(0, records.RecordVisits(ctx, k, store.Visits{}.With([]string{"http://a.test/", "http://b.test/"}), time.Hour))
	equal(t, "cleared", len(must(records.ClearHistory(ctx, k, "", time.Hour))), 2)
	equal(t, "history", pagesOf(t, k, time.Hour), nil)
}

func TestAFilesNameHasOneHolder(t *testing.T) {
	ctx, folder := t.Context(), store.Folder{Workspace: rand.Text(), Name: "files"}
	file := func(object string, expires time.Time) store.File {
		return store.File{Name: "a.txt", Object: object, Expires: expires.UnixMilli()}
	}
	a, b := file("a", later()), file("b", later())
	applied(t, "a free name", true)(records.ReplaceFile(ctx, folder, file("old", earlier()), store.File{}))
	for range 2 {
		applied(t, "an expired name, or its own", true)(records.ClaimFile(ctx, folder, a, ""))
	}
	applied(t, "another's", false)(records.ClaimFile(ctx, folder, b, ""))
	applied(t, "as if it were free", false)(records.ReplaceFile(ctx, folder, b, store.File{}))
	applied(t, "in another's place", true)(records.ClaimFile(ctx, folder, b, "a"))
	applied(t, "replacing", true)(records.ReplaceFile(ctx, folder, a, b))
	applied(t, "replacing again", false)(records.ReplaceFile(ctx, folder, a, b))
	must(0, records.DropFile(ctx, folder, b))
	awaitIndex(t)
	files, more, err := records.FilesBefore(ctx, folder, "", 9)
	equal(t, "files", []any{files, more, err}, []any{[]store.File{a}, false, nil})
	must(0, records.DropFile(ctx, folder, a))
	equal(t, "dropped", must(records.EveryFile(ctx, folder)), nil)
	for n := range 2 {
		equal(t, "number", must(records.NextNumber(ctx, folder, a.Name, later())), n+1)
	}

	pending := store.PendingFile{Workspace: folder.Workspace, ID: "id", Source: a, Target: "first"}
	equal(t, "pending", must(records.AddPendingFile(ctx, pending)), pending)
	moved := must(records.RetargetPendingFile(ctx, pending, "second"))
	equal(t, "targets", []string{moved.Target, must(records.RetargetPendingFile(ctx, pending, "third")).Target, must(records.AddPendingFile(ctx, pending)).Target},
		[]string{"second", "second", "second"})
	awaitIndex(t)
	equal(t, "all pending", must(records.AllPendingFiles(ctx)), []store.PendingFile{moved})
	must(0, records.RemovePendingFile(ctx, moved))
	equal(t, "done", must(records.RetargetPendingFile(ctx, moved, "third")), store.PendingFile{})
}

func TestALibraryChangesOnlyAsItWasRead(t *testing.T) {
	ctx, w := t.Context(), rand.Text()
	for range 2 {
		applied(t, "a new flow", true)(records.PutFlow(ctx, w, "f", "", store.Flow{Object: "a", Summary: "A", UsesSecrets: true}))
		applied(t, "a new config", true)(records.SwapConfig(ctx, w, "", store.Library{Config: "a"}))
		applied(t, "counting", true)(records.CountFlow(ctx, w, "f", 1))
	}
	awaitIndex(t)
	equal(t, "secret users", must(records.SecretUsers(ctx, 9)), []string{"A"})
	applied(t, "another new flow", false)(records.PutFlow(ctx, w, "f", "", store.Flow{Object: "b"}))
	applied(t, "a change", true)(records.PutFlow(ctx, w, "f", "a", store.Flow{Object: "b", Summary: "B"}))
	awaitIndex(t)
	equal(t, "lists", [][]string{must(records.SecretUsers(ctx, 9)), must(records.FlowSummaries(ctx, w))}, [][]string{nil, {"B"}})
	applied(t, "a stale delete", false)(records.DeleteFlow(ctx, w, "f", "a"))
	for range 2 {
		applied(t, "a delete", true)(records.DeleteFlow(ctx, w, "f", "b"))
		applied(t, "emptying the config", true)(records.SwapConfig(ctx, w, "a", store.Library{}))
	}
	applied(t, "a change after the delete", false)(records.PutFlow(ctx, w, "f", "b", store.Flow{Object: "c"}))
	applied(t, "a config after the empty one", true)(records.SwapConfig(ctx, w, "", store.Library{Config: "b"}))
	applied(t, "another", false)(records.SwapConfig(ctx, w, "", store.Library{Config: "c"}))
	must(0, records.MarkLibrary(ctx, w, "mark"))
	equal(t, "library", must(records.Library(ctx, w)), store.Library{Mark: "mark", Config: "b"})
	applied(t, "one too many", false)(records.CountFlow(ctx, w, "g", 1))
	for range 2 {
		must(0, records.UncountFlow(ctx, w, "f"))
	}
	applied(t, "with room again", true)(records.CountFlow(ctx, w, "g", 1))
}

func TestARunHasOneOwner(t *testing.T) {
	ctx, w, header := t.Context(), rand.Text(), store.Header{Format: 1, Expires: later().Unix()}
	run := func(owner string, epoch, revision int64) store.Run {
		return store.Run{Header: header, Workspace: w, ID: "1", Status: "running", Open: true, Owner: owner, Epoch: epoch, Revision: revision}
	}
	owns := func(_ store.Run, ok bool, err error) (bool, error) { return ok, err }
	must(0, records.CancelRun(ctx, w, "1"))
	applied(t, "a save of no run", false)(owns(records.SaveRun(ctx, run("a", 1, 1))))
	for range 2 {
		applied(t, "creating", true)(owns(records.CreateRun(ctx, run("a", 1, 1))))
	}
	applied(t, "creating, by another", false)(owns(records.CreateRun(ctx, run("b", 1, 1))))
	applied(t, "a save", true)(owns(records.SaveRun(ctx, run("a", 1, 2))))
	applied(t, "a late save", false)(owns(records.SaveRun(ctx, run("a", 1, 1))))
	applied(t, "a stale claim", false)(owns(records.ClaimRun(ctx, run("b", 2, 2))))
	last := run("b", 2, 3)
	applied(t, "a claim", true)(owns(records.ClaimRun(ctx, last)))
	applied(t, "the old owner's save", false)(owns(records.SaveRun(ctx, run("a", 1, 4))))
	awaitIndex(t)
	equal(t, "open", must(records.OpenRuns(ctx)), []store.Run{last})
	must(0, records.CancelRun(ctx, w, "1"))
	last.Open, last.Cancel, last.Status = false, true, "cancelled"
	must(owns(records.SaveRun(ctx, last)))
	awaitIndex(t)
	page := store.RunPage{Limit: 9, Statuses: []string{"cancelled"}}
	equal(t, "lists", [][]store.Run{must(records.OpenRuns(ctx)), must(records.Runs(ctx, w, page)), must(records.AllRuns(ctx, page))}, [][]store.Run{nil, {last}, {last}})

	must(records.TakeRunKey(ctx, w, "key", store.RunKey{Run: "expired"}))
	for _, id := range []string{"1", "2"} {
		equal(t, "the key's run", must(records.TakeRunKey(ctx, w, "key", store.RunKey{Header: header, Run: id})).Run, "1")
		must(0, records.CountRun(ctx, "1", store.Hour{At: time.Now().UnixMilli(), Runs: 1, TotalMS: 5}))
	}
	equal(t, "counted once", must(records.Hours(ctx, earlier()))[0].TotalMS, 5)
	for _, attempts := range []int{1, 2, 1} {
		must(0, records.SetDelivery(ctx, w, "1", store.Delivery{Attempts: attempts}, later()))
	}
	equal(t, "attempts", must(records.Delivery(ctx, w, "1")).Attempts, 2)
}

func TestSchedulesAndSlotsGoByRevision(t *testing.T) {
	ctx, none := t.Context(), store.Schedule{Workspace: rand.Text(), Name: "s"}
	swap := func(read store.Schedule, definition string, want bool) store.Schedule {
		t.Helper()
		written, ok, err := records.SwapPlan(ctx, read, store.Plan{Definition: definition})
		applied(t, "the plan "+definition, want)(ok, err)
		return written
	}
	applied(t, "a firing of none", false)(records.ClaimFiring(ctx, none, "1"))
	must(0, records.NoteScheduleSave(ctx, none.Workspace))
	first := swap(none, "a", true)
	swap(none, "b", false)
	second := swap(first, "c", true)
	swap(first, "d", false)
	for _, firing := range []string{"1", "1", "2"} {
		applied(t, "firing "+firing, firing == "1")(records.ClaimFiring(ctx, second, firing))
	}
	applied(t, "the next firing", true)(records.ClaimFiring(ctx, must(records.Schedule(ctx, none.Workspace, "s")), "2"))
	must(0, records.NoteRun(ctx, second, "later", later()))
	must(0, records.NoteRun(ctx, second, "earlier", earlier()))
	awaitIndex(t)
	page, next, err := records.AllSchedules(ctx, none.Workspace, "", 9)
	equal(t, "page", []any{page[0].LastRun, page, next, err}, []any{"later", must(records.EverySchedule(ctx)), "", nil})
	swap(second, "", true)
	must(0, records.NoteRun(ctx, second, "late", later()))
	equal(t, "deleted", []any{must(records.Schedule(ctx, none.Workspace, "s")).LastRun, len(must(records.EverySchedule(ctx)))}, []any{"", 0})

	free := must(records.Slot(ctx, len(must(records.Slots(ctx, 1000)))))
	for range 2 {
		taken, ok, err := records.SwapSlot(ctx, free, store.Node{ID: rand.Text()})
		applied(t, "a slot", true)(ok, err)
		_, ok, err = records.SwapSlot(ctx, free, store.Node{})
		applied(t, "a stale slot", false)(ok, err)
		equal(t, "listed", must(records.Slots(ctx, 1000))[free.Number], taken)
		free = taken
	}
}

func TestKeysSecretsAndSettings(t *testing.T) {
	ctx, name := t.Context(), "a."+rand.Text()
	key, namesake := store.Key{Grant: caller.Grant{Key: name, ID: name + "1"}}, store.Key{Grant: caller.Grant{Key: name, ID: name + "2"}}
	for range 2 {
		applied(t, "a key", true)(records.AddKey(ctx, key))
		applied(t, "its browsers", true)(records.SwapKeyBrowsers(ctx, key.ID, "", store.KeyBrowsers{Revision: "1"}))
		applied(t, "a lock", true)(gotLock(records.LockSecret(ctx, name, "a", later())))
		applied(t, "a setting", true)(records.SwapSiteSetting(ctx, name, "", "1"))
	}
	applied(t, "a namesake", false)(records.AddKey(ctx, namesake))
	applied(t, "stale browsers", false)(records.SwapKeyBrowsers(ctx, key.ID, "", store.KeyBrowsers{Revision: "2"}))
	applied(t, "the next browsers", true)(records.SwapKeyBrowsers(ctx, key.ID, "1", store.KeyBrowsers{Revision: "2"}))
	must(0, records.RemoveKey(ctx, namesake))
	equal(t, "keys", must(records.Keys(ctx)), []store.Key{key})
	must(0, records.RemoveKey(ctx, key))
	equal(t, "removed", []any{must(records.Key(ctx, name)).ID, must(records.KeyBrowsers(ctx, key.ID)).Revision}, []any{"", ""})

	must(0, records.UnlockSecret(ctx, name, "b", "wrong"))
	applied(t, "another's lock", false)(gotLock(records.LockSecret(ctx, name, "b", later())))
	must(0, records.UnlockSecret(ctx, name, "a", "version"))
	for _, holder := range []string{"b", "c"} {
		written, locked, err := records.LockSecret(ctx, name, holder, earlier())
		equal(t, "a free or lapsed lock", []any{written, locked, err}, []any{"version", true, nil})
	}
	for _, exists := range []bool{true, false} {
		was := must(records.SecretIndex(ctx))
		must(0, records.IndexSecret(ctx, name, exists))
		index := must(records.SecretIndex(ctx))
		equal(t, "index", []any{slices.Contains(index.Names, name), index.Revision}, []any{exists, was.Revision + 1})
	}

	applied(t, "a stale setting", false)(records.SwapSiteSetting(ctx, name, "", "2"))
	applied(t, "a stale reset", false)(records.SwapSiteSetting(ctx, name, "2", ""))
	settings := func() map[string]string {
		changed, _, err := records.SiteSettings(ctx)
		return must(changed, err)
	}
	equal(t, "settings", settings(), map[string]string{name: "1"})
	applied(t, "a reset", true)(records.SwapSiteSetting(ctx, name, "1", ""))
	equal(t, "settings left", len(settings()), 0)
}

func gotLock(_ string, ok bool, err error) (bool, error) { return ok, err }

func TestWritesWithNoConditionReadBack(t *testing.T) {
	ctx, id := t.Context(), rand.Text()
	for _, action := range []string{"first", "second"} {
		must(0, records.AddAuditEntry(ctx, store.AuditEntry{Action: action}, later()))
	}
	newest, more, err := records.AuditEntries(ctx, "", 1)
	equal(t, "newest", []any{newest[0].Action, more, err}, []any{"second", true, nil})
	older, _, err := records.AuditEntries(ctx, newest[0].ID, 1)
	equal(t, "older", must(older, err)[0].Action, "first")

	upload := store.RecordingUpload{Workspace: id, File: store.File{Expires: later().UnixMilli()}}
	must(0, records.AddRecordingUpload(ctx, id, upload))
	equal(t, "upload", must(records.RecordingUpload(ctx, id)), upload)
	must(0, records.RemoveRecordingUpload(ctx, id))
	equal(t, "revoked", must(records.RecordingUpload(ctx, id)), store.RecordingUpload{})

	noted := must(records.AddOrphanCandidates(ctx, []string{"a"}))
	equal(t, "too young", must(records.OrphanCandidatesBefore(ctx, earlier())), nil)
	equal(t, "candidates", must(records.OrphanCandidatesBefore(ctx, later())), []store.OrphanCandidates{noted})
	must(0, records.RemoveOrphanCandidates(ctx, noted))
	equal(t, "settled", must(records.OrphanCandidatesBefore(ctx, later())), nil)

	must(0, records.NoteUploadIn(ctx, "w", store.KeyRef{ID: id}, later()))
	equal(t, "workspaces", must(records.UploadWorkspaces(ctx, store.KeyRef{ID: id})), []string{"w"})
	must(0, records.AddKeptCopy(ctx, id, "group", store.KeptCopy{Source: "s", Name: "n", File: "f"}, later()))
	kept := must(records.KeptCopies(ctx, id, "group"))[0]
	equal(t, "copy", kept.Source+kept.Name+kept.File, "snf")
	must(0, records.SetTimers(ctx, store.Timers{Scheduler: id}))
	equal(t, "timers", must(records.Timers(ctx)), store.Timers{Scheduler: id})

	from, to := store.SessionKey{Workspace: id, Session: "from"}, caller.Caller{Workspace: id, Session: "to", Principal: &caller.Principal{Kind: caller.KindKey, ID: id, Subject: &id}}
	must(0, records.KeepSiteData(ctx, from, store.KeptSiteData{SiteData: store.SiteData{Object: "own"}, Holder: to.Principal}, later()))
	must(0, records.NoteOwnSiteData(ctx, from, to.Principal, later()))
	must(0, records.MoveOwnSiteData(ctx, to))
	equal(t, "moved", must(records.FindSiteData(ctx, to, store.Session{})).SiteData.Object, "own")
}

func TestNotesAndSkillsChangeOnlyAsTheyWereRead(t *testing.T) {
	k, _ := opened(t)
	ctx, w := t.Context(), k.Workspace
	note := func(revision string) store.Note {
		return store.Note{NoteSummary: store.NoteSummary{Name: "A/b", Sites: []string{"a.example"}, Revision: revision}, Text: "of " + revision}
	}
	for _, try := range []struct {
		was, next string
		want      bool
	}{{"gone", "1", false}, {"", "1", true}, {"", "1", true}, {"", "2", false}, {"1", "2", true}, {"1", "2", true}, {"1", "3", false}} {
		applied(t, "a note from "+try.was+" to "+try.next, try.want)(records.PutNote(ctx, w, "a/b", try.was, note(try.next)))
		applied(t, "a skill from "+try.was+" to "+try.next, try.want)(records.PutSkill(ctx, try.was, store.Skill{Name: w, Revision: try.next}))
	}
	equal(t, "whole", must(records.Notes(ctx, w, true)), []store.Note{note("2")})
	equal(t, "summaries", must(records.Notes(ctx, w, false)), []store.Note{{NoteSummary: note("2").NoteSummary}})
	for _, revision := range []string{"1", "2", "2"} {
		applied(t, "deleting a note at "+revision, revision == "2")(records.DeleteNote(ctx, w, "a/b", revision))
		applied(t, "deleting a skill at "+revision, revision == "2")(records.DeleteSkill(ctx, w, revision))
	}
	equal(t, "deleted", must(records.Note(ctx, w, "a/b")), store.Note{})
}
