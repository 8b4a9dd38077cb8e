package files

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/names"
)

// Links makes and checks signed links.
type Links struct {
	// Key is empty with auth off, and links are then unsigned.
	Key string
	TTL time.Duration
	// Public is the setting public_base_url, and Gateway serves where neither that nor
	// a request says where the server is.
	Public, Gateway, RoutePrefix string
}

// Target is what a link leads to.
type Target struct {
	Kind, Workspace string
	// Within is a run's id or a download's token, and otherwise empty.
	Within string
	Name   string
	// Key is the one that the link was made for, and ends with.
	Key store.KeyRef
	// File is a stored file's id, which the link follows if the name goes to another file.
	// Without it, the link leads to whichever file has the name.
	File string
}

const fileParameter = "file"

// path is escaped in one way, whatever a client or a proxy did to it.
func (t Target) path() string {
	return "/" + path.Join(t.Kind, t.Workspace, t.Within, strings.ReplaceAll(url.QueryEscape(t.Name), "+", "%20"))
}

func (l Links) to(who caller.Caller, t Target) string {
	if who.Grant.IsChat() {
		// It would reach the model's provider, and let the chat's browser show a stored picture.
		return ""
	}
	link := cmp.Or(l.Public, who.BaseURL, l.Gateway) + l.RoutePrefix + t.path()
	query := url.Values{}
	if t.File != "" {
		query.Set(fileParameter, t.File)
	}
	if l.Key != "" {
		expiry := strconv.FormatInt(endWith(who, time.Now().Add(l.TTL+time.Second-1)).Unix(), 10)
		if t.Key = store.RefOf(who.Grant); who.Grant != nil {
			query.Set("for", t.Key.Name+"~"+t.Key.ID)
		}
		query.Set("exp", expiry)
		query.Set("sig", l.sign(t, expiry))
	}
	return strings.TrimSuffix(link+"?"+query.Encode(), "?")
}

// endWith brings a link's end forward to that of the caller's credential. The admin site
// is spared: it renews its tokens every few minutes, and keeps showing its links.
func endWith(who caller.Caller, end time.Time) time.Time {
	if p := who.Principal; p != nil && !who.Operator && !p.Expires.IsZero() && p.Expires.Before(end) {
		return p.Expires
	}
	return end
}

func (l Links) sign(t Target, expiry string) string {
	mac := hmac.New(sha256.New, []byte(l.Key))
	mac.Write([]byte(t.path() + "\n" + expiry))
	if t.Key != (store.KeyRef{}) {
		mac.Write([]byte("\n" + t.Key.Name + "\n" + t.Key.ID))
	}
	if t.File != "" {
		mac.Write([]byte("\nfile=" + t.File))
	}
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

var errBadLink = fault.New(fault.Forbidden, "This link is not valid. Check that it was copied whole, or ask for a new one.")

// Check reads a link, and says how long it has left. Whether its key still stands is for Serve to say.
func (l Links) Check(link *url.URL) (t Target, left time.Duration, err error) {
	parts := strings.Split(strings.TrimPrefix(link.Path, l.RoutePrefix+"/"), "/")
	if len(parts) < 3 || len(parts) > 4 || slices.ContainsFunc(parts, func(part string) bool { return names.File(part) != nil }) {
		return t, 0, errBadLink
	}
	t = Target{Kind: parts[0], Workspace: parts[1], Name: parts[len(parts)-1], File: link.Query().Get(fileParameter)}
	if len(parts) == 4 {
		t.Within = parts[2]
	}
	if l.Key == "" {
		return t, l.TTL, nil
	}
	query := link.Query()
	t.Key.Name, t.Key.ID, _ = strings.Cut(query.Get("for"), "~")
	expiry, err := strconv.ParseInt(query.Get("exp"), 10, 64)
	if err != nil || !hmac.Equal([]byte(query.Get("sig")), []byte(l.sign(t, query.Get("exp")))) {
		return t, 0, errBadLink
	}
	if left = time.Until(time.Unix(expiry, 0)); left <= 0 {
		return t, 0, fault.New(fault.Forbidden, "This link has expired. Ask for a new one; every listing of the file gives one.")
	}
	return t, left, nil
}
