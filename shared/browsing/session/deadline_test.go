package session_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/config/overrides"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/files/notes"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/secrets/vault"
	"selenium-flow/tests/harness"
)

// stalling passes some requests, and never answers the rest.
type stalling struct{ pass atomic.Int32 }

func (s *stalling) Do(r *http.Request) (*http.Response, error) {
	if s.pass.Add(-1) >= 0 {
		return http.DefaultClient.Do(r)
	}
	<-r.Context().Done()
	return nil, r.Context().Err()
}

// The Grid never answers, and the store stops answering at once, after one
// request or not at all. Cleaning up must not make the answer late either.
func TestEveryCallAnswersInTimeWhenNothingElseDoes(t *testing.T) {
	const within, slack = 2 * time.Second, time.Second
	stores := harness.NewStores(t)
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	defer silent.Close()
	g, err := grid.New(silent.URL)
	if err != nil {
		t.Fatal(err)
	}

	calls := map[string]func(context.Context, *session.Service, registry.Call) (any, error){
		"action": func(ctx context.Context, s *session.Service, call registry.Call) (any, error) {
			return s.Do(ctx, call, "", func(context.Context, *session.Running) error { return nil })
		},
		"join": func(ctx context.Context, s *session.Service, call registry.Call) (any, error) {
			return s.Open(ctx, call, session.OpenRequest{})
		},
		"replace": func(ctx context.Context, s *session.Service, call registry.Call) (any, error) {
			return s.Open(ctx, call, session.OpenRequest{Fresh: true})
		},
		"end": func(ctx context.Context, s *session.Service, call registry.Call) (any, error) {
			return s.End(ctx, call)
		},
		"read": func(ctx context.Context, s *session.Service, call registry.Call) (any, error) {
			return s.Context(ctx, call)
		},
	}
	var running sync.WaitGroup
	for name, run := range calls {
		for stall, pass := range map[string]int32{"at-once": 0, "later": 1, "never": 1000} {
			who := caller.Caller{Workspace: name + "." + stall}
			state := store.State{Browser: &store.Browser{ID: "one"}, Options: options.Resolved{SetBy: map[string]options.Source{}}}
			key := store.SessionKey{Workspace: who.Workspace, Session: who.SessionName()}
			if _, err := store.New(stores.DB, stores.Table).Bind(t.Context(), key, 0, state, nil, time.Now().Add(time.Hour)); err != nil {
				t.Fatal(err)
			}
			link := &stalling{}
			link.pass.Store(pass)
			db := dynamodb.NewFromConfig(stores.SDKConfig(harness.TestFunction), func(o *dynamodb.Options) { o.HTTPClient = link })
			records := store.New(db, stores.Table)
			service := session.New(session.Parts{
				Store: records, Grid: g, Notes: notes.New(records), Overrides: overrides.New(records, settings.Defaults()),
				Vault: vault.New(settings.Secrets{}, vault.NewManager(stores.SDKConfig(harness.TestFunction), "secrets/", records), "key"),
			}, files.New(files.Parts{Store: records, Grid: g}), library.New(records, nil, nil))

			running.Go(func() {
				call := registry.Call{Caller: who, AnswerBy: time.Now().Add(within), Progress: func(string) {}}
				_, err := run(t.Context(), service, call)
				if late := time.Since(call.AnswerBy); late > slack {
					t.Errorf("%s answered %v late", who.Workspace, late)
				}
				if err != nil && !fault.Is(err, fault.Unavailable) || pass == 0 && (err == nil || !strings.Contains(err.Error(), "store")) {
					t.Errorf("%s answered %v", who.Workspace, err)
				}
			})
		}
	}
	running.Wait()
}
