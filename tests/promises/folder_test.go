package promises_test

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"selenium-flow/shared/browsing/storagestate"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/files"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// manifest is what the server that wrote a folder said of it.
type manifest struct {
	// Key is a scoped key's header. Like the folder's tokens, it opens nothing else.
	Key     string
	Answers map[string]any
}

// passing names the fields that depend on when they are read.
var passing = []string{"next", "next_runs", "idle_seconds", "age_seconds"}

// stored is a route's answer, with each link replaced by the digest of what it serves.
func stored(t *testing.T, s *harness.Stack, route string) (answer any) {
	t.Helper()
	c := s.ClientFor(t, workspace)
	if strings.HasPrefix(route, "/admin/") {
		c = s.Admin(t)
	}
	var settle func(any) any
	settle = func(value any) any {
		switch value := value.(type) {
		case map[string]any:
			for name, field := range value {
				if value[name] = settle(field); slices.Contains(passing, name) {
					delete(value, name)
				}
			}
		case []any:
			for i, member := range value {
				value[i] = settle(member)
			}
		case string:
			// A step's link to a browser's download is stored as it was given, and ended with that browser.
			if strings.HasPrefix(value, s.URL()+"/") && !strings.HasPrefix(value, s.URL()+"/downloads/") {
				return fmt.Sprintf("sha256:%x", sha256.Sum256(harness.Fetch(t, http.MethodGet, value, nil, nil).Want(t, http.StatusOK).Raw))
			}
		}
		return value
	}
	c.OK(http.MethodGet, route, nil).Decode(t, &answer)
	return settle(answer)
}

// missing lists what was in an answer and is not now. New fields are no loss.
func missing(path string, was, now any) (lost []string) {
	switch was := was.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		for name, field := range was {
			lost = append(lost, missing(path+"."+name, field, object[name])...)
		}
	case []any:
		list, _ := now.([]any)
		if len(list) != len(was) {
			return []string{fmt.Sprintf("%s has %d members, and had %d", path, len(list), len(was))}
		}
		for i, member := range was {
			lost = append(lost, missing(fmt.Sprintf("%s[%d]", path, i), member, list[i])...)
		}
	default:
		if was != now {
			return []string{fmt.Sprintf("%s is %v, and was %v", path, now, was)}
		}
	}
	return lost
}

func unpack(t *testing.T, name string) (dir string, m manifest) {
	archive, err := zip.OpenReader(name)
	must(t, err)
	dir = t.TempDir()
	must(t, os.CopyFS(dir, archive))
	must(t, archive.Close())
	text, err := os.ReadFile(strings.TrimSuffix(name, ".zip") + ".json")
	must(t, err)
	must(t, json.Unmarshal(text, &m))
	return dir, m
}

func TestEveryReleasesFolderOpensWhole(t *testing.T) {
	if *write != "" {
		writeFolder(t, *write)
	}
	folders, err := filepath.Glob("testdata/*.zip")
	if err != nil || len(folders) == 0 {
		t.Fatal("testdata has no folder", err)
	}
	var held []string
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			dir, m := unpack(t, folder)
			s := stack.Another(t, longLived(dir))
			held = append(held, s.ObjectKeys(t)...)
			for route, was := range m.Answers {
				for _, loss := range missing(route, was, stored(t, s, route)) {
					t.Error(loss)
				}
			}
			stillWorks(t, s, m)
		})
	}
	for _, folder := range topology.Folders() {
		// Two hold a file only while a link to it is followed, or it is read.
		if folder.Name != topology.OutgoingFolder && folder.Name != topology.DocumentsFolder && !slices.ContainsFunc(held, func(key string) bool { return strings.HasPrefix(key, folder.Name+"/") }) {
			t.Errorf("no data folder has an object in %s/: have fill make one, and write another folder with -write NAME", folder.Name)
		}
	}
}

// stillWorks uses what no route shows: a key, a secret's value, saved cookies, a timer and an unlisted upload.
func stillWorks(t *testing.T, s *harness.Stack, m manifest) {
	site, c := fixture.Start(t), s.ClientFor(t, workspace).With("Authorization", m.Key)
	// The site has another port by now, and a new origin takes the value again.
	kept, err := secretsmanager.NewFromConfig(s.AWS().SDKConfig("test")).GetSecretValue(t.Context(), &secretsmanager.GetSecretValueInput{SecretId: new("selenium-flow/secrets/shop")})
	must(t, err)
	var values struct{ Password string }
	must(t, json.Unmarshal([]byte(*kept.SecretString), &values))
	s.SetSecret(t, "shop", map[string]string{"password": values.Password}, site.URL(""))
	c.Open(object{"url": site.URL("/page/again"), "record": false})
	if got := c.Act("script", object{"script": "return `${document.cookie} ${outerWidth}x${outerHeight}`"}).Text("result"); got != "kept=yes 640x480" {
		t.Errorf("the cookie and the settings gave %q", got)
	}
	var report run.Report
	c.OK(http.MethodPost, "/flows/report/runs", object{"params": object{"site": site.URL("")}}).Decode(t, &report)
	if report.Status != run.OK || !slices.Equal(site.SignedIn(), []string{"ada"}) {
		t.Errorf("the flow signed in %q: %+v", site.SignedIn(), report)
	}
	c.Post("/flows/report/runs", object{"idempotency_key": "first", "params": object{"site": "x"}}).Refused(t, http.StatusBadRequest, "idempotency key")

	if late := harness.Read[files.Listing](s.ClientFor(t, "other"), "/files").Files; len(late) != 1 || late[0].Name != "late.txt" {
		t.Errorf("the upload became %+v", late)
	}
	if m.Answers["/profiles"] != nil {
		if cookies := harness.Read[storagestate.State](s.Admin(t), "/admin/profiles/shop/export").Cookies; len(cookies) != 1 || cookies[0].Value != "in" {
			t.Errorf("the profile holds %+v", cookies)
		}
	}
	scheduleStillFires(t, s, site)
}

// scheduleStillFires has the stored timer run the stored flow, with the schedule's own copy of the sign-ins.
func scheduleStillFires(t *testing.T, s *harness.Stack, site *fixture.Site) {
	var cookie, signature atomic.Value
	site.Handle("/kept/signin", func(w http.ResponseWriter, r *http.Request) {
		cookie.Store(r.Header.Get("Cookie"))
		http.Redirect(w, r, "/signin", http.StatusFound)
	})
	site.Handle("/kept/download", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/download", http.StatusFound) })
	site.Handle("POST /hook", func(_ http.ResponseWriter, r *http.Request) { signature.Store(r.Header.Get("Webhook-Signature")) })
	// An operator's edit of where the site is leaves the timer, the rights and the sign-ins alone.
	c := s.ClientFor(t, workspace)
	was := harness.Read[schedule.Schedule](c, "/schedules/daily")
	s.Admin(t).OK(http.MethodPut, "/admin/workspaces/shop/schedules/daily", object{
		"flow": was.Flow, "when": was.When, "timezone": was.Timezone, "site_data": was.SiteData, "params": object{"site": site.URL("/kept")}, "webhook": site.URL("/hook"),
	})
	must(t, s.AWS().Schedules().Deliver("daily", time.Now()))
	harness.Eventually(t, "the timer's run to be delivered", func() bool { return signature.Load() != nil })
	last := harness.Read[schedule.Schedule](c, "/schedules/daily").LastRun
	sent, _ := cookie.Load().(string)
	if last.Run == was.LastRun.Run || last.Status != run.OK || !strings.Contains(sent, "kept=yes") || signature.Load() == "" {
		t.Errorf("the schedule's run sent the cookies %q and the signature %q: %+v", sent, signature.Load(), last)
	}
}
