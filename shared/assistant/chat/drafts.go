package chat

import (
	"context"
	"errors"
	"slices"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/text/digest"
	"selenium-flow/shared/text/names"
)

// What has become of a draft or a repair.
const (
	Proposed = "proposed"
	Approved = "approved"
	Rejected = "rejected"
)

// Draft is a flow that a model wrote. It changes nothing until a person approves it.
type Draft struct {
	stored
	Name   string `json:"name"`
	Status string `json:"status"`
	YAML   string `json:"yaml"`
	// Before is the flow that it would replace, if any, and Base is that one's revision.
	Before string `json:"before"`
	Base   string `json:"base"`
	// Revision covers both texts, and so what the operator saw.
	Revision string `json:"revision"`
}

const (
	draftPrefix = "draft#"
	maxDrafts   = 20
	// MaxDraft leaves room in one item for a draft and the flow that it would replace.
	MaxDraft = 64 << 10
)

// Drafts lists a chat's, by name.
func (s *Service) Drafts(ctx context.Context, c Chat) ([]Draft, error) {
	return list[Draft](ctx, s, c.part(draftPrefix))
}

func (s *Service) draft(ctx context.Context, c Chat, name string) (Draft, error) {
	name, err := names.Flow(name)
	if err != nil {
		return Draft{}, err
	}
	return read[Draft](ctx, s, c.part(draftPrefix+name))
}

// Flow is what the chat means by a name: its own draft if that awaits approval, and otherwise the saved flow.
func (s *Service) Flow(ctx context.Context, c Chat, name string) (library.Flow, Draft, error) {
	d, err := s.draft(ctx, c, name)
	if err != nil {
		return library.Flow{}, d, err
	}
	if d.Status != Proposed {
		f, err := s.Library.Get(ctx, c.Workspace, name)
		return f, Draft{}, err
	}
	f, _, err := s.Library.Try(ctx, c.Workspace, library.Draft{Name: d.Name, YAML: []byte(d.YAML)}, s.StepRules())
	return f, d, err
}

// Needs is what a run of a flow would use.
func (s *Service) Needs(ctx context.Context, c Chat, name, profile string) (Rights, Draft, error) {
	f, d, err := s.Flow(ctx, c, name)
	if err == nil && d.exists() {
		err = s.admitScripts(ctx, c, f)
	}
	return needs(f.Program(), profile), d, err
}

// SaveDraft keeps a flow that names only those secrets.
func (s *Service) SaveDraft(ctx context.Context, c Chat, name, yaml string, may Rights) (Draft, error) {
	f, _, err := s.Library.Try(ctx, c.Workspace, library.Draft{Name: name, YAML: []byte(yaml)}, s.StepRules())
	if err != nil {
		return Draft{}, err
	}
	if err := errors.Join(may.Admit(needs(f.Program(), "")), s.admitScripts(ctx, c, f)); err != nil {
		return Draft{}, err
	}
	before, err := s.saved(ctx, c, f.Name)
	if err != nil {
		return Draft{}, err
	}
	if len(yaml) > MaxDraft || len(before.YAML) > MaxDraft {
		return Draft{}, fault.New(fault.TooLarge, "The assistant works on flows of at most %d KiB. Split it into flows that call each other.", MaxDraft>>10)
	}
	if strings.ContainsAny(strings.ReplaceAll(yaml, "\r\n", "\n"), "\r\u0085\u2028\u2029") {
		// YAML ends a comment there, and a reader does not.
		return Draft{}, fault.New(fault.Invalid, "The flow has a line break that a person would not see. End lines with \\n, and write any other as an escape inside double quotes.")
	}
	others, err := s.Drafts(ctx, c)
	if err != nil {
		return Draft{}, err
	}
	d := Draft{Name: f.Name, Status: Proposed, YAML: yaml, Before: string(before.YAML), Base: before.Revision, Revision: digest.Hex(before.Revision + yaml)[:16]}
	d.document.DocumentKey, d.document.Expires = c.part(draftPrefix+d.Name), c.document.Expires
	if i := slices.IndexFunc(others, func(other Draft) bool { return other.Name == d.Name }); i >= 0 {
		d.stored = others[i].stored
	} else if len(others) >= maxDrafts {
		return Draft{}, fault.New(fault.Invalid, "A chat has at most %d drafts. Go on in a new one.", maxDrafts)
	}
	return d, s.write(ctx, &d)
}

// saved is the flow of that name, or one with only the revision of none.
func (s *Service) saved(ctx context.Context, c Chat, name string) (library.Flow, error) {
	f, err := s.Library.Get(ctx, c.Workspace, name)
	if errors.Is(err, library.ErrNoFlow) {
		return library.Flow{Revision: library.NoRevision}, nil
	}
	return f, err
}

// ErrScript refuses a script, which could read a secret out of its field or a sign-in out of the page's storage.
var ErrScript = fault.New(fault.Forbidden, "A chat that has a secret or a profile runs no script that a model wrote. "+
	"Use the other tools: extract waits for an element and reads it, and fails if it does not come.")

// admitScripts lets a draft of a chat that signs in have only the scripts that the saved flow has.
func (s *Service) admitScripts(ctx context.Context, c Chat, draft library.Flow) error {
	if !c.SignsIn {
		return nil
	}
	before, err := s.saved(ctx, c, draft.Name)
	if err != nil {
		return err
	}
	var known []string
	if before.Document != nil {
		known = before.Document.Scripts()
	}
	if slices.ContainsFunc(draft.Document.Scripts(), func(script string) bool { return !slices.Contains(known, script) }) {
		return ErrScript
	}
	return nil
}

// Approve saves a draft as the operator, if it is still the one that they saw.
func (s *Service) Approve(ctx context.Context, operator registry.Call, id, name, revision string) (Draft, error) {
	return s.decide(ctx, operator, id, name, revision, Approved, func(c Chat, d Draft) error {
		request := library.Request{Who: operator.Caller.Principal.Name(), Revision: d.Base}
		_, _, err := s.Library.Save(ctx, c.Workspace, library.Draft{Name: d.Name, YAML: []byte(d.YAML), Request: request}, s.StepRules())
		s.Audit.Record(ctx, operator.Caller, unlessFailed("flow.save", err), named(c.Workspace, d.Name), nil)
		return err
	})
}

// Reject puts a draft aside.
func (s *Service) Reject(ctx context.Context, operator registry.Call, id, name, revision string) (Draft, error) {
	return s.decide(ctx, operator, id, name, revision, Rejected, func(Chat, Draft) error { return nil })
}

func (s *Service) decide(ctx context.Context, operator registry.Call, id, name, revision, status string, act func(Chat, Draft) error) (Draft, error) {
	c, err := s.Read(ctx, operator.Caller.Workspace, id)
	if err != nil {
		return Draft{}, err
	}
	d, err := s.draft(ctx, c, name)
	switch {
	case err != nil:
		return d, err
	case c.Kind == run.ByRepair:
		return d, fault.New(fault.Invalid, "This draft is a repair's. Decide on it under Repairs, on the Runs page.")
	case !d.exists():
		return d, fault.New(fault.NotFound, "This chat has no draft of that name.")
	case d.Revision != strings.TrimSpace(revision):
		return d, fault.New(fault.Conflict, "Nothing was done: the assistant has changed that draft since you read it. Read it again.")
	case d.Status == status:
		return d, nil
	case d.Status != Proposed:
		return d, fault.New(fault.Conflict, "Nothing was done: that draft has been %s.", d.Status)
	}
	if err := act(c, d); err != nil {
		return d, err
	}
	d.Status = status
	return d, s.write(ctx, &d)
}
