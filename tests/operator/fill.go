package operator

import (
	"fmt"
	"net/http"
	"testing"

	"selenium-flow/shared/aws/store"
	"selenium-flow/tests/harness"
)

// FillFolder lists that many screenshots in a workspace, which are all one real picture.
func FillFolder(t testing.TB, server *harness.Stack, workspace string, count int) {
	t.Helper()
	c := server.ClientFor(t, workspace)
	c.Open(nil)
	c.Act("screenshot", object{"filename": "real.png"})
	c.OK(http.MethodDelete, "/browser", nil)
	records, folder := store.New(server.DB, server.Table), store.Folder{Workspace: workspace, Name: "screenshots"}
	file, err := records.File(t.Context(), folder, "real.png")
	for i := 1; i < count && err == nil; i++ {
		file.Name, file.Created = fmt.Sprintf("screenshot (%d).png", i), file.Created-1
		_, err = records.ClaimFile(t.Context(), folder, file, "")
	}
	if err != nil {
		t.Fatal(err)
	}
}
