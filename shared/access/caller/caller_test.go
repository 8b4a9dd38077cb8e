package caller_test

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/names"
)

// request takes headers as "Name: value".
func request(query string, headers ...string) *http.Request {
	r := &http.Request{URL: &url.URL{RawQuery: query}, Header: http.Header{}}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ":")
		r.Header.Add(name, value)
	}
	return r
}

func TestNaming(t *testing.T) {
	type named struct{ Workspace, By, Pin string }
	for name, c := range map[string]struct {
		request *http.Request
		want    named
	}{
		"nothing":                     {request(""), named{}},
		"query":                       {request("workspace=Team.a_1-x"), named{"Team.a_1-x", "query", ""}},
		"header, trimmed":             {request("", "Sf-Workspace:  a "), named{"a", "header", ""}},
		"X-Workspace":                 {request("", "X-Workspace: a"), named{"a", "header", ""}},
		"X-Workspace loses":           {request("", "X-Workspace: b", "Sf-Workspace: a"), named{"a", "header", ""}},
		"a repeat of one value":       {request("workspace=a&workspace=+a"), named{"a", "query", ""}},
		"blank is absent":             {request("workspace=a&session=", "Sf-Workspace: ", "Sf-Session: "), named{"a", "query", ""}},
		"blank Sf- leaves X-":         {request("", "Sf-Workspace: ", "X-Workspace: b"), named{"b", "header", ""}},
		"session alone":               {request("session=a"), named{"", "", "a"}},
		"session beside query":        {request("workspace=a&session=s"), named{"a", "query", "s"}},
		"session beside header":       {request("session=s", "X-Workspace: a"), named{"a", "header", "s"}},
		"each has its reserved names": {request("workspace=current&session=global"), named{"current", "query", "global"}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := caller.Read(c.request, nil)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(c.want, named{got.Workspace, got.NamedBy, got.Pin}); diff != "" {
				t.Error(diff)
			}
			if unnamed := fault.Is(got.Named(), fault.Invalid); unnamed != (c.want.Workspace == "") {
				t.Errorf("Named() = %v", got.Named())
			}
		})
	}
}

func TestBadNames(t *testing.T) {
	for name, c := range map[string]struct {
		request *http.Request
		want    string
	}{
		"header and query, equal":  {request("workspace=a", "Sf-Workspace: a"), "workspace twice"},
		"alias and query":          {request("workspace=a", "X-Workspace: a"), "workspace twice"},
		"X-Session-Key":            {request("", "X-Session-Key: a"), "names no workspace"},
		"X-Session-Key and query":  {request("workspace=a", "X-Session-Key: b"), "as Sf-Workspace"},
		"X-Session-Key and header": {request("", "Sf-Workspace: a", "X-Session-Key: b"), "as Sf-Workspace"},
		"two in the query":         {request("workspace=a&workspace=A"), "two different workspaces"},
		"two as ?session=":         {request("session=a&session=b"), "two different sessions"},
		"two headers":              {request("", "Sf-Workspace: a", "Sf-Workspace: b"), "two different workspaces"},
		"pin in both":              {request("workspace=a&session=s", "Sf-Session: s"), "session twice"},
		"two pins":                 {request("workspace=a", "Sf-Session: s", "Sf-Session: t"), "two different sessions"},
		"a path":                   {request("workspace=..%2Fx"), "1 to 64"},
		"too long":                 {request("workspace=" + strings.Repeat("a", 65)), "1 to 64"},
		"reserved workspace":       {request("workspace=global"), "reserved"},
		"reserved session":         {request("workspace=a&session=files"), "reserved"},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := caller.Read(c.request, nil)
			if !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), c.want) || got.Workspace != "" {
				t.Errorf("got %+v, %v; want a 400 with %q", got, err, c.want)
			}
		})
	}
}

func TestClientSettings(t *testing.T) {
	got, err := caller.Read(request(
		"browser=chrome&version=140&width=100&height=200&page_load_timeout=x&script_timeout=7&headless=true&insecure=true&capabilities={}",
		"X-Browser: Firefox", "Sf-Window-Width: 300", "X-Window-Width: 400", "Sf-Window-Height: tall",
	), nil)
	if err != nil {
		t.Fatal(err)
	}
	want := options.Settings{Browser: new("firefox"), Version: new("140"), Width: new(300), Height: new(200), ScriptTimeout: new(7)}
	if diff := cmp.Diff(want, got.Client); diff != "" {
		t.Error(diff)
	}
}

func TestOwnSession(t *testing.T) {
	open, admin := caller.Caller{}, caller.Caller{Principal: caller.Admin()}
	if open.SessionName() != "default" || admin.SessionName() != "admin" {
		t.Errorf("got %q with auth off and %q with the token", open.SessionName(), admin.SessionName())
	}
}

func TestAnswerBy(t *testing.T) {
	for name, c := range map[string]struct {
		request        *http.Request
		deadline, want time.Duration
	}{
		"usual":              {request(""), 900 * time.Second, 50 * time.Second},
		"query":              {request("answer_within=840"), 900 * time.Second, 840 * time.Second},
		"header beats query": {request("answer_within=9", "Sf-Answer-Within: 1.5"), 900 * time.Second, 1500 * time.Millisecond},
		"near the deadline":  {request("answer_within=840"), 60 * time.Second, 50 * time.Second},
		"a short function":   {request(""), 4 * time.Second, 2 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), c.deadline)
				defer cancel()
				got, err := caller.AnswerBy(c.request.WithContext(ctx), 50*time.Second)
				if err != nil || time.Until(got) != c.want {
					t.Errorf("got %v, %v; want %v", time.Until(got), err, c.want)
				}
			})
		})
	}
	for _, bad := range []string{"0", "-1", "841", "soon", "NaN", "Inf", "1e99"} {
		if _, err := caller.AnswerBy(request("answer_within="+bad), time.Second); !fault.Is(err, fault.Invalid) {
			t.Errorf("%s: got %v, want a 400", bad, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("workspace=a&session=b&width=3", "", "", "")
	f.Add("session=%zz;x&answer_within=1e3", "a", "b", "c")
	f.Add("workspace=a%00&workspace=", " ", "é", "global")
	f.Fuzz(func(t *testing.T, query, workspace, key, session string) {
		r := request(query, "Sf-Workspace:"+workspace, "X-Workspace:"+key, "Sf-Session:"+session)
		if by, err := caller.AnswerBy(r, time.Second); err == nil && time.Until(by) > caller.MaxAnswerWithin {
			t.Errorf("a call may take until %v", by)
		}
		got, err := caller.Read(r, nil)
		if err != nil {
			if !fault.Is(err, fault.Invalid) {
				t.Errorf("got %v, want a 400", err)
			}
			return
		}
		if checked, _ := names.Workspace(got.Workspace); checked != got.Workspace || (got.NamedBy == "") != (checked == "") {
			t.Errorf("accepted the workspace %q, named by %q", got.Workspace, got.NamedBy)
		}
		if checked, _ := names.Session(got.Pin); checked != got.Pin {
			t.Errorf("accepted the pin %q", got.Pin)
		}
	})
}
