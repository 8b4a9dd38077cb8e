package keeping_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/files"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/harness"
)

var oddNames = []string{"a b.txt", "100%.txt", "%41.txt", "a+b.txt", "#1?.txt", `"q" 'r'.txt`, "отчёт 報告 🙂.txt", " padded .txt ", "a;b|c&d.txt", strings.Repeat("🙂", 251) + ".txt"}

func TestOddNamesSurviveListingAndLinking(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	session := c.MCP(nil)
	for _, name := range oddNames {
		want(t, "the name", put(t, c, name, []byte(name)).Name, name)
	}
	listed := harness.Read[files.Page](c, "/files").Files
	want(t, "the count", len(listed), len(oddNames))
	for _, entry := range listed {
		served := follow(t, entry.URL).Want(t, http.StatusOK)
		_, disposition, _ := mime.ParseMediaType(served.Header.Get("Content-Disposition"))
		want(t, "the link's content and name", []string{string(served.Raw), disposition["filename"]}, []string{entry.Name, entry.Name})
		want(t, "by its route", harness.Read[files.Entry](c, "/files/files/"+url.PathEscape(entry.Name)).URI, entry.URI)
		read, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: entry.URI})
		if err != nil || read.Contents[0].Text != entry.Name {
			t.Errorf("reading %s: %+v, %v", entry.URI, read, err)
		}
	}
}

func TestNamesAreRefusedOrNumbered(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	for _, name := range []string{"a/b", `a\b`, "../x", ".hidden", "a\nb", "", strings.Repeat("x", 256)} {
		c.Post("/files/uploads", object{"filename": name}).Refused(t, http.StatusBadRequest, "not a path")
	}
	c.Post("/files/uploads", object{"filename": "big", "size": files.MaxSize + 1}).Refused(t, http.StatusRequestEntityTooLarge, "256 MiB")
	var got []string
	for _, name := range []string{"downloads", "a.tar.gz", "a.tar.gz", "a.tar.gz"} {
		got = append(got, put(t, c, name, nil).Name)
	}
	want(t, "the names", got, []string{"downloads (1)", "a.tar.gz", "a.tar (1).gz", "a.tar (2).gz"})
	for _, uri := range []string{"/etc/passwd", "file:///etc/passwd", "workspace://files/screenshots", "workspace://files/a/b"} {
		c.Post("/files/keep", object{"uri": uri}).Refused(t, http.StatusBadRequest, "workspace://files/<name>")
	}
}

func TestAnUploadIsListedOnlyOnceItHasArrived(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	upload := decoded[files.Upload](t, c.OK(http.MethodPost, "/files/uploads", object{"filename": "late.txt", "size": 4}))
	want(t, "before", namesIn(c, "/files"), []string{})
	c.Get("/files/files/late.txt").Refused(t, http.StatusNotFound, "has not arrived")
	harness.Fetch(t, http.MethodPut, upload.URL, nil, []byte("too long")).Want(t, http.StatusForbidden)
	harness.Fetch(t, http.MethodPut, upload.URL, nil, []byte("good")).Want(t, http.StatusOK)
	entry := harness.Read[files.Entry](c, "/files/files/late.txt")
	harness.Fetch(t, http.MethodPut, upload.URL, nil, []byte("evil")).Want(t, http.StatusOK)
	want(t, "after a second PUT", string(follow(t, entry.URL).Raw), "good")
}

func TestTwentySavesOfOneNameGiveTwentyFiles(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	uploads := make([]files.Upload, 20)
	var all sync.WaitGroup
	for i := range uploads {
		all.Go(func() {
			answer, _ := c.Try(t.Context(), http.MethodPost, "/files/uploads", object{"filename": "same.txt"})
			_ = json.Unmarshal(answer.Raw, &uploads[i])
		})
	}
	all.Wait()
	for _, upload := range uploads {
		harness.Fetch(t, http.MethodPut, upload.URL, nil, []byte(upload.Name)).Want(t, http.StatusOK)
	}
	listed := harness.Read[files.Page](c, "/files").Files
	want(t, "the count", len(listed), 20)
	for _, entry := range listed {
		want(t, "the content", string(follow(t, entry.URL).Raw), entry.Name)
	}
}

func TestLinks(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	put(t, c, "a.mp4", []byte("0123456789"))
	put(t, c, "b.mp4", []byte("another"))
	link := harness.Read[files.Entry](c, "/files/files/a.mp4").URL
	part := harness.Fetch(t, http.MethodGet, link, http.Header{"Range": {"bytes=2-4"}}, nil).Want(t, http.StatusPartialContent)
	want(t, "a range", []string{string(part.Raw), part.Header.Get("X-Content-Type-Options")}, []string{"234", "nosniff"})

	bare, _, _ := strings.Cut(link, "?")
	for _, tampered := range []string{
		bare, link + "x", strings.Replace(link, "a.mp4", "b.mp4", 1), strings.Replace(link, "exp=1", "exp=2", 1),
		strings.Replace(link, c.Workspace, "other", 1), strings.Replace(link, "/kept/", "/screenshots/", 1),
	} {
		follow(t, tampered).Refused(t, http.StatusForbidden, "not valid")
	}
	page := harness.Fetch(t, http.MethodGet, bare, http.Header{"Accept": {"text/html"}}, nil).Want(t, http.StatusForbidden)
	want(t, "for a person", page.Header.Get("Content-Type"), "text/html; charset=utf-8")
}

func TestLinksAndScreenshotsExpire(t *testing.T) {
	t.Parallel()
	other := stack.Another(t, func(o *emulator.Options) {
		o.Settings.Values.Files.LinkTTL, o.Settings.Values.Files.RetentionDays, o.Settings.Values.RoutePrefix = time.Second, 2, "/sf"
	})
	c := other.Client(t)
	c.Open(nil)
	c.Act("screenshot", object{"filename": "goes"})
	c.Act("screenshot", object{"filename": "stays"})
	link := c.OK(http.MethodPut, "/files/screenshots/stays.png/kept", nil).Text("url")
	harness.Eventually(t, "the link to expire", func() bool { return strings.Contains(follow(t, link).Text("error"), "expired") })
	follow(t, link).Want(t, http.StatusForbidden)

	for days, left := range []int{1, 1, 1, 0} {
		if err := other.Expire(t.Context(), time.Now().AddDate(0, 0, days).Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
		want(t, fmt.Sprintf("places that hold it on day %d", days), len(other.Holding(t, "goes.png")), 2*left)
	}
	want(t, "kept", namesIn(c, "/files"), []string{"stays.png"})
}

// Every AWS call of a keep fails in turn, for good, as if its function had died there.
func TestAKeepThatDiesLeavesTheFileInOneFolder(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	c.Open(object{"width": 500, "height": 300})
	put(t, c, "shot.png", []byte("in the way"))
	for skip, finished := 0, false; !finished; skip++ {
		script(c, fmt.Sprintf("document.body.textContent = %d", skip)) // Equal pictures would be kept once.
		shot := c.Act("screenshot", object{"filename": "shot.png"})
		picture, _ := base64.StdEncoding.DecodeString(shot.Text("image"))
		before := len(namesIn(c, "/files"))
		dying := stack.AWS().Inject(awsfault.Fault{Match: awsfault.Match{Contains: c.Workspace}, Effect: awsfault.Fail, Skip: skip, Status: http.StatusBadRequest, Code: "Dead"})
		c.Do(http.MethodPut, "/files/screenshots/shot.png/kept", nil)
		dying.Off()
		finished = dying.Count() == 0

		kept := harness.Read[files.Page](c, "/files").Files
		places := slices.Concat(kept[:len(kept)-before], harness.Read[files.Page](c, "/files/screenshots").Files)
		if len(places) != 1 || !bytes.Equal(follow(t, places[0].URL).Raw, picture) {
			t.Fatalf("after %d calls, the file is at %+v", skip, places)
		}
		if places[0].KeepWith != "" {
			c.OK(http.MethodPut, "/files/screenshots/shot.png/kept", nil)
		}
		c.Do(http.MethodPut, "/files/screenshots/shot.png/kept", nil).Want(t, http.StatusNotFound)
		if finished && skip < 8 {
			t.Fatalf("a keep made only %d calls", skip)
		}
	}

	c.Act("screenshot", object{"filename": "raced.png"})
	before := len(namesIn(c, "/files"))
	var all sync.WaitGroup
	for range 6 {
		all.Go(func() { _, _ = c.Try(t.Context(), http.MethodPut, "/files/screenshots/raced.png/kept", nil) })
	}
	all.Wait()
	want(t, "files after six keeps at once", len(namesIn(c, "/files")), before+1)

	broken := stack.AWS().Inject(awsfault.Fault{Match: awsfault.Match{Service: cloud.S3, Contains: c.Workspace}, Effect: awsfault.Fail})
	defer broken.Off()
	if shot := c.Act("screenshot", nil); shot.Text("image") == "" || !strings.Contains(shot.Text("file_error"), "S3") {
		t.Errorf("with the bucket down: %.300s", shot.Text("file_error"))
	}
}

func TestAListingIsPaged(t *testing.T) {
	t.Parallel()
	c := stack.Client(t)
	records, folder := store.New(stack.DB, stack.Table), store.Folder{Workspace: c.Workspace, Name: "screenshots"}
	var wanted []string
	for i := range files.PageSize + 5 {
		f := store.File{Name: fmt.Sprint(i, ".png"), Object: "screenshots/x", Created: int64(i), Expires: store.Forever.UnixMilli()}
		if _, err := records.ClaimFile(t.Context(), folder, f, ""); err != nil {
			t.Fatal(err)
		}
		wanted = append(wanted, f.Name)
	}
	slices.Reverse(wanted)
	harness.Eventually(t, "the index", func() bool { return namesIn(c, "/files/screenshots")[0] == wanted[0] })
	first := harness.Read[files.Page](c, "/files/screenshots")
	want(t, "both pages", append(namesIn(c, "/files/screenshots"), namesIn(c, "/files/screenshots?before="+first.Next)...), wanted)
	want(t, "the summary", harness.Read[files.Overview](c, "/files").Folders[0], files.Summary{Name: "screenshots", URI: files.Screenshots.URI, Count: 1000, More: true})
	c.Get("/files?before=nonsense").Refused(t, http.StatusBadRequest, "before")
}
