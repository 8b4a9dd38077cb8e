package caller

import "slices"

// Rights is the credential behind a flow's steps, a schedule or a run. The zero
// Rights is the server's token's, and an operator's, which are the strongest.
//
// Rights never grow: what a credential wrote never runs with a sign-in or a secret
// that it lacks, and it cannot change work that has either. Every road asks ActsFor
// or Covers.
type Rights struct {
	// Kind is KindKey, KindOIDC or empty.
	Kind string `json:"kind,omitempty"`
	// ID is a key's id or a user's subject. Unlike Name, no other credential ever has it.
	ID   string `json:"id,omitempty"`
	Name string `json:"name,omitempty"`
	// Issuer is a user's, and empty for one that 0.1.0 stored.
	Issuer string `json:"issuer,omitempty"`
	// Secrets is nil if it may type any.
	Secrets *[]string `json:"secrets,omitempty"`
}

// RightsOf gives the rights of a principal, or of the key whose grant limits its work.
func RightsOf(p *Principal, g *Grant) Rights {
	switch {
	case g != nil:
		return Rights{Kind: KindKey, ID: g.ID, Name: g.Key, Secrets: g.Secrets}
	case p != nil && p.Kind == KindKey:
		// A session's holder is stored without its grant.
		return Rights{Kind: KindKey, ID: p.id(), Name: p.Name(), Secrets: &[]string{}}
	case p != nil && p.Kind == KindOIDC:
		return Rights{Kind: KindOIDC, ID: *p.Subject, Name: p.Name(), Issuer: p.ID}
	}
	return Rights{}
}

// Rights are those that the call has.
func (c Caller) Rights() Rights {
	if c.Operator {
		return RightsOf(nil, c.Grant)
	}
	return RightsOf(c.Principal, c.Grant)
}

// Is reports whether both are one credential.
func (r Rights) Is(other Rights) bool {
	return r.Kind == other.Kind && r.ID == other.ID && (r.Issuer == other.Issuer || r.Issuer == "" || other.Issuer == "")
}

// MayType reports whether it may type each of the secrets.
func (r Rights) MayType(secrets ...string) bool {
	return r.Secrets == nil || !slices.ContainsFunc(secrets, func(name string) bool { return !slices.Contains(*r.Secrets, name) })
}

// ActsFor reports whether what r wrote may run with the other's sign-ins. Those
// belong to one credential, so only the server's token outranks it.
func (r Rights) ActsFor(other Rights) bool { return r.Kind == "" || r.Is(other) }

// Covers reports whether r has all that the other's work has, and so may change it.
// signedIn says that the work has the other's sign-ins.
func (r Rights) Covers(other Rights, signedIn bool) bool {
	switch {
	case r.ActsFor(other):
		return true
	case signedIn, other.Kind == "", r.Kind == KindKey && other.Kind != KindKey:
		return false
	}
	return r.Secrets == nil || other.Secrets != nil && r.MayType(*other.Secrets...)
}

// String names the credential in a sentence.
func (r Rights) String() string {
	switch r.Kind {
	case KindKey:
		return "the key " + r.Name
	case KindOIDC:
		return "the user " + r.Name
	}
	return "the admin"
}
