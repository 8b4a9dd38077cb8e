package store

import (
	"cmp"
	"context"
	"time"

	"selenium-flow/shared/wait/parallel"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

const flowPrefix = "flow#"

// Flow is the item of a saved flow. It never expires.
type Flow struct {
	// Object is the key of its YAML, which no other save shares. It is empty when
	// there is no such flow.
	Object string `json:"object"`
	// Summary is JSON, which the library writes and reads.
	Summary string `json:"summary"`
	// UsesSecrets lists it among SecretUsers. It is not read back.
	UsesSecrets bool `json:"-"`
	// Earlier has its earlier revisions, newest first.
	Earlier []FlowRevision `json:"earlier"`
}

// FlowRevision is the key of an earlier YAML, and JSON that the library writes and reads.
type FlowRevision struct {
	Object string `json:"object"`
	About  string `json:"about"`
}

// Objects are all that the item names.
func (f Flow) Objects() []string {
	all := []string{f.Object}
	for _, old := range f.Earlier {
		all = append(all, old.Object)
	}
	return all
}

// Flow reads one flow's item.
func (s *Store) Flow(ctx context.Context, workspace, name string) (f Flow, err error) {
	err = s.get(ctx, inWorkspace(workspace, flowPrefix+name), &f)
	return f, err
}

// FlowSummaries lists the Summary of each of a library's flows, by name.
func (s *Store) FlowSummaries(ctx context.Context, workspace string) ([]string, error) {
	return s.summaries(ctx, startingWith(workspace, flowPrefix))
}

const secretUsers = "flows#secrets"

// SecretUsers lists the Summary of each flow that names a secret, in every library.
// It reads the index, so it may miss the last moments.
func (s *Store) SecretUsers(ctx context.Context, limit int) ([]string, error) {
	in := inIndex(secretUsers)
	in.Limit = new(int32(limit))
	found, err := s.summaries(ctx, in)
	return found[:min(len(found), limit)], err
}

func (s *Store) summaries(ctx context.Context, in *dynamodb.QueryInput) ([]string, error) {
	in.TableName, in.ProjectionExpression = &s.table, new("summary")
	pages := dynamodb.NewQueryPaginator(s.db, in)
	var summaries []string
	for pages.HasMorePages() && (in.Limit == nil || len(summaries) < int(*in.Limit)) {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, unusable(ctx, err)
		}
		for _, found := range page.Items {
			if summary, ok := found["summary"].(*types.AttributeValueMemberS); ok {
				summaries = append(summaries, summary.Value)
			}
		}
	}
	return summaries, nil
}

// PutFlow reports whether the flow still had the object was, or none if that is
// empty, and so is now next.
func (s *Store) PutFlow(ctx context.Context, workspace, name, was string, next Flow) (bool, error) {
	c := change{
		set:  attrs{"v": format, "object": next.Object, "summary": next.Summary, "earlier": append([]FlowRevision{}, next.Earlier...)},
		when: is("object", was).Or(is("object", next.Object)),
	}
	if was == "" {
		c.when = c.when.Or(absent("object"))
	}
	if next.UsesSecrets {
		c.set[listKey], c.set[orderKey] = secretUsers, workspace+" "+name
	} else {
		c.remove = []string{listKey, orderKey}
	}
	return s.update(ctx, inWorkspace(workspace, flowPrefix+name), c)
}

// DeleteFlow is false, and deletes nothing, if the flow now has another object.
func (s *Store) DeleteFlow(ctx context.Context, workspace, name, object string) (bool, error) {
	return s.remove(ctx, inWorkspace(workspace, flowPrefix+name), absent("object").Or(is("object", object)))
}

// Library is what a library has beside its flows.
type Library struct {
	// Mark changes after each change to the flows or the config. It is empty for a
	// library that never had either.
	Mark string `json:"mark"`
	// Config is the text of the workspace's config.
	Config string `json:"config"`
}

// Library reads it.
func (s *Store) Library(ctx context.Context, workspace string) (l Library, err error) {
	err = s.get(ctx, inWorkspace(workspace, "library"), &l)
	return l, err
}

// SwapConfig replaces a config that still reads as was.
func (s *Store) SwapConfig(ctx context.Context, workspace, was string, next Library) (bool, error) {
	c := change{set: attrs{"v": format, "mark": next.Mark, "config": next.Config}, when: isEither("config", was, next.Config)}
	if was == "" || next.Config == "" {
		// To dynalite, no string equals the empty one.
		c.when = c.when.Or(attr("config").Size().GreaterThan(value(0)).Not())
	}
	return s.update(ctx, inWorkspace(workspace, "library"), c)
}

// MarkLibrary sets a library's mark.
func (s *Store) MarkLibrary(ctx context.Context, workspace, mark string) error {
	return s.write(ctx, inWorkspace(workspace, "library"), change{set: attrs{"v": format, "mark": mark}})
}

// NoteFlows tells each of a workspace's sessions that its flows or its config have just
// changed, so that a call learns it from the write that takes its turn.
func (s *Store) NoteFlows(ctx context.Context, workspace string) error {
	return s.tellSessions(ctx, workspace, changedNow("flows_changed"))
}

func (s *Store) tellSessions(ctx context.Context, workspace string, c change) error {
	c.when = exists("generation").And(c.when)
	w, err := s.Workspace(ctx, workspace)
	return cmp.Or(err, parallel.Each(8, w.Sessions, func(name string) error { return s.write(ctx, SessionKey{workspace, name}.item(), c) }))
}

// NoteSharedFlows does the same for the global library, on the item that every function reads every few seconds.
func (s *Store) NoteSharedFlows(ctx context.Context) error {
	c := changedNow("flows_changed")
	c.set["v"] = format
	return s.write(ctx, siteSettingsItem(), c)
}

// changedNow sets a time, and never sets it back.
func changedNow(name string) change {
	now := time.Now().UnixMilli()
	return change{set: attrs{name: now}, when: absent(name).Or(atMost(name, now))}
}

// CountFlow enters a name among a library's, and is false if it has most already.
func (s *Store) CountFlow(ctx context.Context, workspace, name string, most int) (bool, error) {
	return s.update(ctx, inWorkspace(workspace, "library#names"), change{
		set: attrs{"v": format}, add: attrs{"flows": stringSet(name)},
		when: absent("flows").Or(attr("flows").Size().LessThan(value(most)), attr("flows").Contains(name)),
	})
}

// UncountFlow undoes CountFlow.
func (s *Store) UncountFlow(ctx context.Context, workspace, name string) error {
	return s.write(ctx, inWorkspace(workspace, "library#names"), change{discard: attrs{"flows": stringSet(name)}, when: exists("flows")})
}
