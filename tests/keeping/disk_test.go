package keeping_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/disk"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/files"
	"selenium-flow/tests/harness"
)

func TestADataFolderThatTakesNoWrite(t *testing.T) {
	t.Parallel()
	var free atomic.Int64
	var options emulator.Options
	free.Store(1 << 40)
	limit := filepath.Join(t.TempDir(), "limit")
	server := stack.Another(t, func(o *emulator.Options) {
		// The first dynalite may write 1 MiB or less to a file, which no check foresees.
		script := fmt.Sprintf("#!/bin/sh\nmkdir '%s' 2>/dev/null && ulimit -f 1024\nexec '%s' \"$@\"\n", limit, o.Tools.Node)
		if err := os.WriteFile(limit+".sh", []byte(script), 0o700); err != nil {
			t.Fatal(err)
		}
		o.Tools.Node, o.DataDir = limit+".sh", filepath.Join(o.DataDir, "data")
		o.MeasureDisk = func(string) (disk.Space, error) { return disk.Space{Free: free.Load(), Total: 1 << 40}, nil }
		options = *o
	})
	c, operator := server.Client(t), server.Admin(t)
	request := func() harness.Response { return c.Post("/files/uploads", object{"filename": "next.txt"}) }
	logged := func(part string) {
		t.Helper()
		if !strings.Contains(server.Log.String(), part) {
			t.Errorf("the log lacks %q", part)
		}
	}
	put(t, c, "first.txt", []byte("whole"))
	put(t, c, "spare.txt", nil)
	link := harness.Read[files.Entry](c, "/files/files/first.txt").URL

	t.Log("with room for records alone, an object is refused, and a file can be deleted")
	put(t, c, "waiting.txt", []byte("arrived"))
	free.Store(2 << 20)
	upload := decoded[files.Upload](t, request().Want(t, http.StatusOK))
	if refused := harness.Fetch(t, http.MethodPut, upload.URL, nil, noise(3<<20)).Want(t, http.StatusInsufficientStorage); !strings.Contains(string(refused.Raw), "is full") {
		t.Errorf("an upload was answered %s", refused.Raw)
	}
	c.Get("/files/files/waiting.txt").Refused(t, http.StatusServiceUnavailable, "disk", "is full")
	operator.OK(http.MethodDelete, "/admin/workspaces/"+c.Workspace+"/files/spare.txt", nil)

	t.Log("with none, every write says so, and reads go on")
	free.Store(0)
	request().Refused(t, http.StatusServiceUnavailable, "disk", "is full", "free some space")
	want(t, "the files", namesIn(c, "/files"), []string{"first.txt"})
	logged(options.DataDir + " is full")
	options.DataDir = t.TempDir()
	if second, err := emulator.Start(t.Context(), options); err == nil {
		t.Error("a server started on a full disk", second.Close())
	} else if !strings.Contains(err.Error(), options.DataDir+" is full: free some space") {
		t.Errorf("a start said %v", err)
	}
	free.Store(1 << 40)
	want(t, "the upload that waited for room", string(follow(t, harness.Read[files.Entry](c, "/files/files/waiting.txt").URL).Raw), "arrived")

	t.Log("a write that fails inside the table says why, and the table comes back with all that it had")
	records, folder := store.New(server.DB, server.Table), store.Folder{Workspace: c.Workspace, Name: "filler"}
	var stored int
	var err error
	for ; stored < 100; stored++ {
		f := store.File{Name: fmt.Sprint(stored), Object: strings.Repeat("x", 50_000), Expires: store.Forever.UnixMilli()}
		if _, err = records.ClaimFile(t.Context(), folder, f, ""); err != nil {
			break
		}
	}
	if err == nil || !strings.Contains(err.Error(), "limit on a file's size") {
		t.Fatalf("after %d writes: %v", stored, err)
	}
	harness.Eventually(t, "the table to come back", func() bool { return request().Status == http.StatusOK })
	if all, err := records.EveryFile(t.Context(), folder); err != nil || len(all) != stored {
		t.Errorf("%d of %d records are left: %v", len(all), stored, err)
	}
	want(t, "the first file", string(follow(t, link).Raw), "whole")
	select {
	case err := <-server.Failed():
		t.Errorf("the server stopped: %v", err)
	default:
	}
}

func TestADataFolderThatIsMovedAway(t *testing.T) {
	t.Parallel()
	var dir string
	server := stack.Another(t, func(o *emulator.Options) {
		dir = filepath.Join(o.DataDir, "data")
		o.DataDir = dir
	})
	c := server.Client(t)
	put(t, c, "first.txt", []byte("whole"))
	link := harness.Read[files.Entry](c, "/files/files/first.txt").URL
	move := func(from, to string) {
		if err := os.Rename(from, to); err != nil {
			t.Fatal(err)
		}
	}
	move(dir, dir+"-away")
	c.Post("/files/uploads", object{"filename": "next.txt"}).Refused(t, http.StatusServiceUnavailable, "moved or deleted")
	follow(t, link).Refused(t, http.StatusServiceUnavailable, "moved or deleted")
	move(dir+"-away", dir)
	put(t, c, "next.txt", nil)
	want(t, "the first file", string(follow(t, link).Raw), "whole")
}
