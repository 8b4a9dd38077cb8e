package library

import (
	"cmp"
	"context"
	"crypto/rand"
	"path"
	"slices"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/text/names"
)

// maxFlows is how many flows a library holds.
const maxFlows = 2000

// NoRevision is the revision of a flow that does not exist.
const NoRevision = "none"

// Draft is a flow to save.
type Draft struct {
	Name string
	YAML []byte
	Request
	// Grant, unless nil, limits the secrets that it may name, since a stronger credential may run it.
	Grant *caller.Grant
	// Own says that the editor read the workspace's own flow, and wants no copy of a shared one.
	Own bool
	// writers is set for an earlier revision, which stays theirs.
	writers *Authors
}

// Save checks a flow against the tools that may be steps, and creates or replaces it
// in the library. It also returns the warnings.
func (s *Service) Save(ctx context.Context, library string, draft Draft, steps *registry.Registry) (Flow, flow.Problems, error) {
	f, warnings, err := s.Try(ctx, library, draft, steps)
	if err != nil {
		return Flow{}, nil, err
	}
	name := f.Name
	f.Called = nil
	authors := writtenBy(draft.By)
	if draft.writers != nil {
		authors = *draft.writers
	}
	f, err = s.put(ctx, f, func(current Flow) (Flow, error) {
		seen := current
		if current.Document == nil && (!draft.Own || draft.Revision == NoRevision) && draft.Revision != "" {
			// The editor may have read the shared flow, of which this makes a copy.
			if seen, _, err = s.view().find(ctx, library, name); err != nil {
				return f, err
			}
		}
		next := f.replacing(current, authors)
		// The first is a save that is sent again.
		if !f.sameSteps(current) {
			if err := expect(draft.Revision, seen, name); err != nil {
				return f, fault.Append(err, "%s", redoSave(draft.Revision, seen))
			}
		}
		_, err := s.admit(ctx, change{Request: draft.Request, name: name, flows: map[string]Flow{library: next}})
		return next, err
	})
	return f, warnings, err
}

// Try checks a draft as Save would, and gives it with the flows that it calls. It stores nothing.
func (s *Service) Try(ctx context.Context, library string, draft Draft, steps *registry.Registry) (Flow, flow.Problems, error) {
	name, err := names.Flow(draft.Name)
	if err != nil {
		return Flow{}, nil, err
	}
	document, err := flow.Parse(draft.YAML)
	if err != nil {
		return Flow{}, nil, err
	}
	problems, warnings := document.Check(steps)
	if err := problems.Err(); err != nil {
		return Flow{}, nil, err
	}
	f := Flow{Name: name, Workspace: library, YAML: draft.YAML, Document: document, saved: savedNow(draft.Who)}
	linked, problems, err := s.link(ctx, f, steps)
	if err = cmp.Or(err, problems.Err()); err != nil {
		return Flow{}, nil, err
	}
	for _, secret := range linked.Program().Secrets() {
		if err := draft.Grant.AdmitSecret(secret); err != nil {
			return Flow{}, nil, err
		}
	}
	linked.Revision = f.newRevision()
	return linked, warnings, nil
}

// link finds the flows that f would call once it was saved, and what is wrong with those calls.
func (s *Service) link(ctx context.Context, f Flow, steps *registry.Registry) (Flow, flow.Problems, error) {
	if f.Document.Called() == nil {
		return f, nil, nil
	}
	then := s.view().after(change{name: f.Name, flows: map[string]Flow{f.Workspace: f}})
	linked, _, err := then.findWithCalled(ctx, f.Workspace, f.Name)
	if err != nil {
		return f, nil, err
	}
	return linked, linked.Program().CheckCalls(steps), nil
}

// CheckCalls lists what a save of the document under that name would say of the flows that it calls.
func (s *Service) CheckCalls(ctx context.Context, library, name string, document *flow.Document, steps *registry.Registry) (flow.Problems, error) {
	_, problems, err := s.link(ctx, Flow{Name: name, Workspace: library, Document: document}, steps)
	return problems, err
}

// replacing gives f its revision and authors. Saving the same steps again only adds to those.
func (f Flow) replacing(current Flow, authors Authors) Flow {
	if !f.sameSteps(current) {
		f.Revision, f.Authors = f.newRevision(), authors
		return f
	}
	f.Revision, f.Authors, f.saved = current.Revision, current.Authors, current.saved
	if len(authors) == 0 {
		f.Authors = nil
	}
	for _, author := range authors {
		f.Authors = f.Authors.with(author)
	}
	return f
}

// Expect refuses a flow that is not at the revision which a caller read, if it named one.
func (f Flow) Expect(revision string) error {
	if err := expect(revision, f, f.Name); err != nil {
		return fault.Append(err, "Read it again.")
	}
	return nil
}

func expect(revision string, seen Flow, name string) error {
	switch absent := seen.Document == nil; {
	case revision == "", absent && revision == NoRevision, !absent && revision == seen.Revision:
		return nil
	case absent:
		return fault.New(fault.Conflict, "Nothing was done: the flow %s was deleted or moved since you read it.", name)
	case revision == NoRevision:
		return fault.New(fault.Conflict, "Nothing was done: %s has a different flow named %s already.", seen.Workspace, name)
	}
	return fault.New(fault.Conflict, "Nothing was done: the flow %s has been moved or changed since you read it, and is now in %s at revision %s.", name, seen.Workspace, seen.Revision)
}

func redoSave(revision string, seen Flow) string {
	switch {
	case revision == NoRevision:
		return "Choose another name, or delete that one first."
	case seen.Document == nil:
		return "Save without a revision to create it again."
	}
	return "Read it again, redo your edit, and save with that revision."
}

// put writes what decide makes of the flow that f's library holds under its name.
func (s *Service) put(ctx context.Context, f Flow, decide func(current Flow) (Flow, error)) (Flow, error) {
	for range attempts {
		current, was, err := s.read(ctx, f.Workspace, f.Name)
		if err != nil {
			return f, err
		}
		next, err := decide(current)
		if err == nil && was == "" {
			err = s.makeRoom(ctx, next)
		}
		if err == nil && !next.Shared() {
			err = s.store.KeepWorkspace(ctx, next.Workspace)
		}
		if err != nil {
			return f, err
		}
		switch done, err := s.swap(ctx, current, was, next); {
		case err != nil:
			return f, err
		case done:
			next.earlier, _, _ = current.makingWayFor(next, was) // swap has done the same.
			return next, s.mark(ctx, f.Workspace)
		}
	}
	return f, errContended
}

// swap is false if the flow no longer has the object was.
func (s *Service) swap(ctx context.Context, current Flow, was string, f Flow) (done bool, err error) {
	summary, err := summarize(f)
	if err != nil {
		return false, err
	}
	// Each attempt has an object of its own: an earlier one may have landed unseen,
	// and been deleted by the save that replaced it.
	object := path.Join(topology.FlowsFolder, f.Workspace, rand.Text(), f.Name+".yaml")
	earlier, dropped, err := current.makingWayFor(f, was)
	if err != nil {
		return false, err
	}
	err = s.orphans().Change(ctx, append([]string{object}, dropped...), func() (_ []string, err error) {
		if err := s.objects.Put(ctx, object, f.YAML); err != nil {
			return nil, err
		}
		done, err = s.store.PutFlow(ctx, f.Workspace, f.Name, was, store.Flow{Object: object, Summary: summary, Earlier: earlier, UsesSecrets: f.Document.Secrets() != nil})
		if done || err != nil {
			return dropped, err
		}
		// The write may have been applied, and built upon, before it was sent again.
		now, err := s.store.Flow(ctx, f.Workspace, f.Name)
		return slices.DeleteFunc(append(dropped, object), func(key string) bool { return slices.Contains(now.Objects(), key) }), err
	})
	return done, err
}

func (s *Service) makeRoom(ctx context.Context, f Flow) error {
	room, err := s.store.CountFlow(ctx, f.Workspace, f.Name, maxFlows)
	if err == nil && !room {
		return fault.New(fault.Invalid, "The library %s is at its limit of %d flows. Delete one, or use another workspace.", f.Workspace, maxFlows)
	}
	return err
}

func (s *Service) orphans() objects.OrphanTracker {
	return objects.OrphanTracker{Store: s.store, Objects: s.objects}
}
