package cli

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// onRead notes that the command has begun to read its values.
type onRead struct {
	io.Reader
	read *atomic.Bool
}

func (r onRead) Read(p []byte) (int, error) {
	r.read.Store(true)
	return r.Reader.Read(p)
}

func TestSecretSetExpectsTheSecretAsItWasBeforeThePrompt(t *testing.T) {
	for name, expects := range map[string]string{"shop": `"revision":"before"`, "new": `"create":true`} {
		var prompted atomic.Bool
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				revision := map[bool]string{false: "before", true: "meanwhile"}[prompted.Load()]
				_, _ = io.WriteString(w, `{"secrets": [{"name": "shop", "revision": "`+revision+`"}]}`)
				return
			}
			if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), expects) || !strings.Contains(string(body), `["https://a.example/?x=1,2"]`) {
				t.Errorf("for %s, the server got %s", name, body)
			}
			w.WriteHeader(http.StatusConflict)
			_, _ = io.WriteString(w, `{"error": "It has changed."}`)
		}))
		cmd := secretCommand()
		cmd.SetArgs([]string{"set", name, "password", "--allow", "https://a.example/?x=1,2"})
		t.Setenv("SF_URL", server.URL)
		t.Setenv("SF_ADMIN_TOKEN", "t")
		cmd.SetIn(onRead{strings.NewReader("value"), &prompted})
		cmd.SilenceErrors, cmd.SilenceUsage = true, true
		if err := cmd.ExecuteContext(t.Context()); err == nil || !strings.Contains(err.Error(), "It has changed.") {
			t.Errorf("for %s, got %v", name, err)
		}
		server.Close()
	}
}
