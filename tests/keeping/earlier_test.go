package keeping_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"testing"

	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/files"
	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// keeper is a workspace with a browser, for cases that share one.
type keeper struct {
	*harness.Client
	site  *fixture.Site
	admin *harness.Client
	at    string
}

func newKeeper(t *testing.T) keeper {
	c := stack.Client(t)
	c.Open(object{"width": 500, "height": 300})
	return keeper{c, fixture.Start(t), stack.Admin(t), "/admin/workspaces/" + c.Workspace}
}

func (k keeper) download(t *testing.T, name, text string) files.Entry {
	t.Helper()
	k.Act("navigate", object{"url": k.site.URL("/download?" + url.Values{"name": {name}, "text": {text}}.Encode())})
	return await(t, k.Client, name)
}

// anew downloads under a name that the browser has used.
func (k keeper) anew(t *testing.T, name, text string) files.Entry {
	t.Helper()
	k.admin.OK(http.MethodDelete, k.at+"/files/downloads", nil)
	return k.download(t, name, text)
}

func (k keeper) keep(t *testing.T, uri string) files.KeptFile {
	t.Helper()
	return decoded[files.KeptFile](t, k.OK(http.MethodPost, "/files/keep", object{"uri": uri}))
}

// stored reads every kept file, by name.
func (k keeper) stored(t *testing.T) map[string]string {
	t.Helper()
	all := map[string]string{}
	for _, entry := range harness.Read[files.Page](k.Client, "/files").Files {
		all[entry.Name] = string(follow(t, entry.URL).Want(t, http.StatusOK).Raw)
	}
	return all
}

func (k keeper) empty() {
	for _, name := range namesIn(k.Client, "/files") {
		k.admin.OK(http.MethodDelete, k.at+"/files/"+url.PathEscape(name), nil)
	}
}

func (k keeper) screenshot(t *testing.T, name, text string) (entry files.Entry, picture string) {
	t.Helper()
	shot := k.Act("screenshot", object{"url": k.site.Page(text), "filename": name})
	content, _ := base64.StdEncoding.DecodeString(shot.Text("image"))
	return decoded[withFile](t, shot).File, string(content)
}

func TestKeepingLosesNoEarlierFile(t *testing.T) {
	t.Parallel()
	k := newKeeper(t)
	for _, part := range []func(keeper, *testing.T){keeper.everyMonth, keeper.screenshots, keeper.atOnce, keeper.dyingMidway, keeper.deletedMidway, keeper.keptCopies} {
		part(k, t)
		k.empty()
	}
}

func (k keeper) everyMonth(t *testing.T) {
	// Nothing has listed the upload when the first keep comes.
	put(t, k.Client, "report.csv", []byte("month 00"))
	wanted, links := map[string]string{}, map[string]string{}
	var last files.KeptFile
	for month := 1; month <= 12; month++ {
		text, earlier := fmt.Sprintf("month %02d", month), fmt.Sprintf("report (%d).csv", month)
		last = k.keep(t, k.anew(t, "report.csv", text).URI)
		if last.Name != "report.csv" || last.Earlier == nil || last.Earlier.Name != earlier || last.Note != "The earlier report.csv is now "+earlier+"." {
			t.Fatalf("month %d was kept as %+v", month, last)
		}
		wanted["report.csv"], wanted[earlier], links[last.URL] = text, fmt.Sprintf("month %02d", month-1), text
	}
	again := k.keep(t, k.anew(t, "report.csv", "month 12").URI)
	want(t, "equal bytes", []any{again.Unchanged, again.Earlier == nil, again.Created}, []any{true, true, last.Created})
	want(t, "the files", k.stored(t), wanted)
	for link, text := range links {
		want(t, "an earlier link", string(follow(t, link).Raw), text)
	}

	k.admin.Do(http.MethodDelete, k.at+"/files/report.csv", object{"up_to": last.Earlier.Created}).Refused(t, http.StatusConflict, "newer file")
	k.admin.OK(http.MethodDelete, k.at+"/files/report.csv", nil)
	put(t, k.Client, "report.csv", []byte("another"))
	want(t, "the new holder of the name", k.stored(t)["report.csv"], "another")
	follow(t, last.URL).Refused(t, http.StatusNotFound, "gone")

	cleared := k.anew(t, "same.csv", "one")
	k.anew(t, "same.csv", "two")
	follow(t, cleared.URL).Refused(t, http.StatusNotFound, "gone")

	k.OK(http.MethodPost, "/files/uploads", object{"filename": "same.csv"})
	want(t, "beside an upload that is to come", k.keep(t, "session://downloads/same.csv").Name, "same (1).csv")
}

func (k keeper) screenshots(t *testing.T) {
	first, one := k.screenshot(t, "shot.png", "one")
	k.keep(t, first.URI)
	second, two := k.screenshot(t, "shot.png", "two")
	third, three := k.screenshot(t, "shot.png", "three")
	byAdmin := decoded[files.KeptFile](t, k.admin.OK(http.MethodPost, k.at+"/files/screenshots/shot.png/keep", nil))
	numbered := k.keep(t, third.URI)
	want(t, "the names", []string{byAdmin.Name, byAdmin.Earlier.Name, numbered.Name, numbered.Earlier.Name},
		[]string{"shot.png", "shot (1).png", "shot (1).png", "shot (1) (1).png"})
	repeat, _ := k.screenshot(t, "shot.png", "two")
	want(t, "an equal screenshot is unchanged", k.keep(t, repeat.URI).Unchanged, true)
	want(t, "what is left to keep", namesIn(k.Client, "/files/screenshots"), []string{})
	if !maps.Equal(k.stored(t), map[string]string{"shot.png": two, "shot (1).png": three, "shot (1) (1).png": one}) {
		t.Errorf("the pictures are not those that were kept: %q", namesIn(k.Client, "/files"))
	}
	for link, picture := range map[string]string{first.URL: one, second.URL: two, third.URL: three, repeat.URL: two} {
		if string(follow(t, link).Raw) != picture {
			t.Errorf("%s no longer leads to its picture", link)
		}
	}
}

func (k keeper) atOnce(t *testing.T) {
	put(t, k.Client, "raced.png", []byte("upload"))
	download := k.anew(t, "raced.png", "download")
	shot, picture := k.screenshot(t, "raced.png", "raced")
	var all sync.WaitGroup
	for range 3 {
		for _, uri := range []string{download.URI, shot.URI} {
			all.Go(func() { _, _ = k.Try(t.Context(), http.MethodPost, "/files/keep", object{"uri": uri}) })
		}
	}
	all.Wait()
	// The download is kept twice if the screenshot takes the name in between.
	got := slices.Sorted(maps.Values(k.stored(t)))
	if !slices.Equal(slices.CompactFunc(got, func(a, b string) bool { return a == "download" && b == "download" }), []string{"download", "upload", picture}) {
		t.Errorf("after six keeps at once there are %q", namesIn(k.Client, "/files"))
	}
}

// Every AWS call of a keep fails in turn, for good, as if its function had died there.
func (k keeper) dyingMidway(t *testing.T) {
	uri := k.anew(t, "dying.csv", "new").URI
	for skip, finished := 0, false; !finished; skip++ {
		put(t, k.Client, "dying.csv", []byte("old"))
		link := harness.Read[files.Entry](k.Client, "/files/files/dying.csv").URL
		dying := stack.AWS().Inject(awsfault.Fault{Match: awsfault.Match{Contains: k.Workspace}, Effect: awsfault.Fail, Skip: skip, Status: http.StatusBadRequest, Code: "Dead"})
		k.Do(http.MethodPost, "/files/keep", object{"uri": uri})
		dying.Off()
		finished = dying.Count() == 0

		want(t, fmt.Sprintf("the earlier link after %d calls", skip), string(follow(t, link).Raw), "old")
		stored := k.stored(t)
		wanted := map[string][]string{"old": {"old"}, "new": {"new", "old"}}[stored["dying.csv"]]
		if got := slices.Sorted(maps.Values(stored)); wanted == nil || !slices.Equal(got, wanted) || finished && len(got) != 2 {
			t.Fatalf("after %d calls there are %q", skip, stored)
		}
		k.empty()
	}
}

// A keep stalls after its swap, while a delete finishes the rename and removes the renamed file.
func (k keeper) deletedMidway(t *testing.T) {
	put(t, k.Client, "late.csv", []byte("old"))
	want(t, "before", namesIn(k.Client, "/files"), []string{"late.csv"})
	uri := k.anew(t, "late.csv", "new").URI
	swap := stack.AWS().Inject(awsfault.Fault{Match: awsfault.Match{Contains: k.Workspace, Update: "entry = ?"}, Effect: awsfault.AnswerLate, Times: 1})
	defer swap.Off()
	var keep sync.WaitGroup
	keep.Go(func() { _, _ = k.Try(t.Context(), http.MethodPost, "/files/keep", object{"uri": uri}) })
	harness.Eventually(t, "the rename", func() bool { return len(namesIn(k.Client, "/files")) == 2 })
	k.admin.OK(http.MethodDelete, k.at+"/files/late%20(1).csv", nil)
	swap.Off()
	keep.Wait()
	want(t, "after a delete", namesIn(k.Client, "/files"), []string{"late.csv"})
}

func (k keeper) keptCopies(t *testing.T) {
	copies := func() map[string]string {
		all := map[string]string{}
		for _, entry := range harness.Read[admin.Files](k.admin, k.at+"/files").Downloads {
			if entry.Kept {
				all[entry.Name] = entry.KeptAs
			}
		}
		return all
	}
	none := map[string]string{}
	put(t, k.Client, "twin.csv", []byte("1111"))
	twin := k.anew(t, "twin.csv", "2222")
	want(t, "with a file of the same name and size", copies(), none)
	k.keep(t, twin.URI)
	want(t, "once kept", copies(), map[string]string{"twin.csv": "twin.csv"})
	k.anew(t, "twin.csv", "3333")
	want(t, "a later download of that name and size", copies(), none)

	kept := k.download(t, "copy.png", "4444")
	k.keep(t, kept.URI)
	shot, _ := k.screenshot(t, "copy.png", "takes the name")
	k.keep(t, shot.URI)
	want(t, "a copy that was renamed", copies(), map[string]string{"copy.png": "copy (1).png"})
	k.admin.OK(http.MethodDelete, k.at+"/files/copy%20(1).png", nil)
	want(t, "a copy that was deleted", copies(), none)
}

func TestALargeDownloadWithAnyName(t *testing.T) {
	t.Parallel()
	k := newKeeper(t)
	const size = 50 << 20
	k.Act("navigate", object{"url": k.site.URL(fmt.Sprintf("/download?bytes=%d&name=%s", size, url.QueryEscape("Annual Report 100% #1 & é+ (1).zip")))})
	got := await(t, k.Client, "Annual*")
	for _, link := range []string{got.URL, k.keep(t, got.URI).URL} {
		if served := follow(t, link).Want(t, http.StatusOK); !slices.Equal(served.Raw, noise(size)) {
			t.Errorf("%s has %d bytes, which are not the download's", link, len(served.Raw))
		}
	}
}

func TestKeepingARunsDownload(t *testing.T) {
	t.Parallel()
	k := keeper{Client: stack.Client(t), site: fixture.Start(t)}
	const name = "Report 100% é (1).csv"
	k.OK(http.MethodPut, "/flows/fetch", object{"steps": []object{
		{"tool": "navigate", "args": object{"url": k.site.URL("/download?text=run&name=" + url.QueryEscape(name))}},
		{"tool": "wait_for_download", "args": object{}},
	}})
	report := decoded[run.Report](t, k.OK(http.MethodPost, "/flows/fetch/runs", object{"own_browser": true}))
	if len(report.Files) != 1 {
		t.Fatalf("the run is %+v", report)
	}
	put(t, k.Client, name, []byte("own"))
	want(t, "unchanged, the first time and the second", []bool{k.keep(t, report.Files[0].URI).Unchanged, k.keep(t, report.Files[0].URI).Unchanged}, []bool{false, true})
	want(t, "the files", k.stored(t), map[string]string{name: "run", "Report 100% é (1) (1).csv": "own"})
}
