package store

import (
	"context"

	"selenium-flow/shared/topology"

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
	in := listed(secretUsers)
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
	condition := "#object = :was OR #object = :object"
	if was == "" {
		condition += " OR attribute_not_exists(#object)"
	}
	c := change{
		update: "SET v = :format, #object = :object, summary = :summary", condition: condition,
		aliases: aliases{"#object": "object", "#list": topology.ListPartitionKey, "#order": topology.ListSortKey},
		values:  values{":format": number(format), ":was": text(was), ":object": text(next.Object), ":summary": text(next.Summary)},
	}
	if next.UsesSecrets {
		c.update += ", #list = :list, #order = :order"
		c.values[":list"], c.values[":order"] = text(secretUsers), text(workspace+" "+name)
	} else {
		c.update += " REMOVE #list, #order"
	}
	return s.apply(ctx, inWorkspace(workspace, flowPrefix+name), c, nil)
}

// DeleteFlow is false, and deletes nothing, if the flow now has another object.
func (s *Store) DeleteFlow(ctx context.Context, workspace, name, object string) (bool, error) {
	return s.remove(ctx, inWorkspace(workspace, flowPrefix+name), change{
		condition: "attribute_not_exists(#object) OR #object = :object",
		aliases:   aliases{"#object": "object"}, values: values{":object": text(object)},
	})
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
	c := change{
		update: "SET v = :format, mark = :mark, config = :next", condition: "config IN (:was, :next)",
		values: values{":format": number(format), ":mark": text(next.Mark), ":was": text(was), ":next": text(next.Config)},
	}
	if was == "" || next.Config == "" {
		// To dynalite, no string equals the empty one.
		c.condition, c.values[":zero"] = c.condition+" OR NOT size(config) > :zero", number(0)
	}
	return s.apply(ctx, inWorkspace(workspace, "library"), c, nil)
}

// MarkLibrary sets a library's mark.
func (s *Store) MarkLibrary(ctx context.Context, workspace, mark string) error {
	_, err := s.apply(ctx, inWorkspace(workspace, "library"), change{
		update: "SET v = :format, mark = :mark", values: values{":format": number(format), ":mark": text(mark)},
	}, nil)
	return err
}

// CountFlow enters a name among a library's, and is false if it has most already.
func (s *Store) CountFlow(ctx context.Context, workspace, name string, most int) (bool, error) {
	return s.apply(ctx, inWorkspace(workspace, "library#names"), change{
		update:    "SET v = :format ADD flows :names",
		condition: "attribute_not_exists(flows) OR size(flows) < :most OR contains(flows, :name)",
		values: values{
			":format": number(format), ":names": &types.AttributeValueMemberSS{Value: []string{name}},
			":name": text(name), ":most": number(int64(most)),
		},
	}, nil)
}

// UncountFlow undoes CountFlow.
func (s *Store) UncountFlow(ctx context.Context, workspace, name string) error {
	_, err := s.apply(ctx, inWorkspace(workspace, "library#names"), change{
		update: "DELETE flows :names", condition: "attribute_exists(flows)",
		values: values{":names": &types.AttributeValueMemberSS{Value: []string{name}}},
	}, nil)
	return err
}
