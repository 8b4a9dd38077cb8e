package caller

import (
	"cmp"
	"path"
	"slices"
	"time"

	"selenium-flow/shared/fault"
)

// The kinds of principal.
const (
	KindAdmin    = "admin"
	KindOIDC     = "oidc"
	KindKey      = "key"
	KindSchedule = "schedule"
)

// Principal is whose credential a request carried.
type Principal struct {
	Kind     string  `json:"kind"`
	Subject  *string `json:"subject"`
	Username *string `json:"username"`
	// ID tells it from others of its Subject: it is a key's id, or a user's issuer.
	// What 0.1.0 stored has none.
	ID string `json:"id,omitempty"`
	// Created is when a key was made, in epoch milliseconds.
	Created int64 `json:"created,omitempty"`
	// Chat is set for one of the assistant's chats, which is a key that is not stored and never revoked.
	Chat bool `json:"chat,omitempty"`
	// Expires is zero for a credential that never does, and for one that was stored.
	Expires time.Time `json:"-"`
	// Grant is set for a key.
	Grant *Grant `json:"-"`
}

// Description is what a caller is told of its principal.
type Description struct {
	Kind     string  `json:"kind" doc:"admin for the server's token, oidc or key."`
	Subject  *string `json:"subject" doc:"Null for the server's token."`
	Username *string `json:"username" doc:"Null for the server's token."`
}

// Describe is nil with auth off.
func (p *Principal) Describe() *Description {
	if p == nil {
		return nil
	}
	return &Description{p.Kind, p.Subject, p.Username}
}

// Restore gives a key's principal that was stored the grant that was stored beside it.
func (p *Principal) Restore(grant *Grant) {
	if p != nil && p.Kind == KindKey && grant != nil {
		p.Grant, p.ID = grant, grant.ID
	}
}

// Identity is the same for every request of one key or user, whatever it is called, and for no other.
func (p *Principal) Identity() string {
	return p.Kind + "\n" + p.id() + "\n" + p.subject()
}

func (p *Principal) subject() string { return *cmp.Or(p.Subject, &p.Kind) }

// id also serves a principal that was given only its grant.
func (p *Principal) id() string {
	if p.Kind == KindKey && p.Grant != nil {
		return p.Grant.ID
	}
	return p.ID
}

// Admin is the principal of whoever holds the server's token.
func Admin() *Principal { return &Principal{Kind: KindAdmin} }

// Name is what people call the principal.
func (p *Principal) Name() string {
	if p == nil {
		return "default"
	}
	return *cmp.Or(p.Username, p.Subject, &p.Kind)
}

// Owns reports whether the principal is the holder of something. With auth off everyone
// is, and what was made then is afterwards the server's token's. A key owns nothing of an
// earlier key of its name, and a user's name plays no part.
func (p *Principal) Owns(holder *Principal) bool {
	other := cmp.Or(holder, Admin())
	switch {
	case p == nil:
		return true
	case p.Kind != other.Kind || p.subject() != other.subject():
		return false
	}
	// A user who was stored with no issuer is the configured one's.
	return p.id() == other.id() || p.Kind == KindOIDC && (p.ID == "" || other.ID == "")
}

// Grant is what a key allows. It never changes, and the nil Grant allows everything.
type Grant struct {
	Key string `json:"name"`
	// ID tells the key from a later one of its name.
	ID string `json:"id"`
	// Workspaces is a name in which * stands for any characters.
	Workspaces string `json:"workspaces"`
	// DefaultWorkspace serves a request that names none. An OAuth client has only the server's URL.
	DefaultWorkspace string `json:"default_workspace,omitempty"`
	// Secrets is nil if the key may type any.
	Secrets *[]string `json:"secrets"`
	// Profiles has the names of those that it may use, and ReplaceProfiles of those that it
	// may create, replace and delete. In both, * stands for any characters.
	Profiles        []string `json:"profiles,omitempty"`
	ReplaceProfiles []string `json:"replace_profiles,omitempty"`
	// MaxBrowsers is how many it may have open at once.
	MaxBrowsers int `json:"max_browsers"`
	// Within is the cap of the key that made this one, which its browsers count against too.
	Within *Cap `json:"within,omitempty"`
	// Chat is set for the rights of one of the assistant's chats. Those are a key's, but no such key is stored.
	Chat bool `json:"chat,omitempty"`
}

// IsChat reports whether the rights are a chat's.
func (g *Grant) IsChat() bool { return g != nil && g.Chat }

// Cap is how many browsers a key may have.
type Cap struct {
	Key         string `json:"key"`
	ID          string `json:"id"`
	MaxBrowsers int    `json:"max_browsers"`
}

// AdmitWorkspace refuses a workspace that the key is not for.
func (g *Grant) AdmitWorkspace(name string) error {
	if g == nil || name == "" {
		return nil
	}
	if fits, _ := path.Match(g.Workspaces, name); fits {
		return nil
	}
	return fault.New(fault.Forbidden, "The key %s is only for workspaces named %s. Name one of those, or ask the operator for another key.", g.Key, g.Workspaces)
}

// AdmitSecret refuses a secret that is not on the key's list.
func (g *Grant) AdmitSecret(name string) error {
	if g == nil || g.Secrets == nil || slices.Contains(*g.Secrets, name) {
		return nil
	}
	return fault.New(fault.Forbidden, "The key %s may not use the secret %s. secret://secrets (GET /secrets) lists those that it may.", g.Key, fault.Clip(name, 80))
}
