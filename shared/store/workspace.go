package store

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"selenium-flow/shared/topology"
)

// Forever is the expiry of an item that has none: the end of the year 9999.
var Forever = time.Unix(253402300799, 0)

// The index's partitions of workspaces, by last use. The table has all of them by name.
const (
	inUse    = "workspaces"
	archived = "workspaces#archived"
)

func workspaceItem(name string) item { return key(inUse, name) }

// Workspace is a workspace's entry in the lists.
type Workspace struct {
	Header
	Name string `json:"name"`
	// LastUsed is in epoch milliseconds, and may be a minute behind.
	LastUsed int64  `json:"last_used"`
	List     string `json:"list_pk"`
	Order    string `json:"list_sk"`
	// Sessions may name some that have expired. Main is empty before the first open.
	Sessions []string `json:"sessions"`
	Main     string   `json:"main"`
	// SiteDataUntil is when the last of its saved sign-ins expires, in epoch seconds.
	SiteDataUntil int64 `json:"site_data_until"`
}

// Archived reports whether the operator has put it away.
func (w Workspace) Archived() bool { return w.List == archived }

// TouchWorkspace records that one of a workspace's sessions was used, which
// makes the workspace's item if there is none, orders it in the index and brings it
// out of the archive.
func (s *Store) TouchWorkspace(ctx context.Context, k SessionKey, used, expires time.Time) error {
	var w Workspace
	_, err := s.apply(ctx, workspaceItem(k.Workspace), change{
		update: "SET v = :format, #name = :name, last_used = :used, expires = if_not_exists(kept_until, :expires), " +
			"#list = :list, #order = :order ADD #sessions :session",
		aliases: aliases{"#name": "name", "#sessions": "sessions", "#list": topology.ListPartitionKey, "#order": topology.ListSortKey},
		values: values{
			":format": number(format), ":name": text(k.Workspace), ":used": number(used.UnixMilli()), ":expires": expiry(expires),
			":list": text(inUse), ":order": byLastUse(k.Workspace, used),
			":session": nameSet(k.Session),
		},
	}, &w)
	if err != nil {
		return err
	}
	return s.outlastSiteData(ctx, w)
}

// KeepWorkspaceUntil keeps a workspace listed while it has saved sign-ins.
func (s *Store) KeepWorkspaceUntil(ctx context.Context, workspace string, until time.Time) error {
	var w Workspace
	_, err := s.apply(ctx, workspaceItem(workspace), change{
		update:    "SET site_data_until = :until",
		condition: "attribute_exists(expires) AND (attribute_not_exists(site_data_until) OR site_data_until <= :until)",
		values:    values{":until": expiry(until)},
	}, &w)
	if err != nil {
		return err
	}
	return s.outlastSiteData(ctx, w)
}

func (s *Store) outlastSiteData(ctx context.Context, w Workspace) error {
	if w.SiteDataUntil <= w.Expires {
		return nil
	}
	_, err := s.apply(ctx, workspaceItem(w.Name), change{update: "SET expires = site_data_until", condition: "expires < site_data_until"}, nil)
	return err
}

// KeepWorkspace keeps a workspace listed for ever, because it holds something that
// never expires. It makes the workspace's item if there is none.
func (s *Store) KeepWorkspace(ctx context.Context, workspace string) error {
	now := time.Now()
	_, err := s.apply(ctx, workspaceItem(workspace), change{
		update: "SET v = :format, #name = :name, last_used = if_not_exists(last_used, :used), kept_until = :forever, expires = :forever, " +
			"#list = if_not_exists(#list, :list), #order = if_not_exists(#order, :order)",
		condition: "attribute_not_exists(kept_until)",
		aliases:   aliases{"#name": "name", "#list": topology.ListPartitionKey, "#order": topology.ListSortKey},
		values: values{
			":format": number(format), ":name": text(workspace), ":used": number(now.UnixMilli()), ":forever": expiry(Forever),
			":list": text(inUse), ":order": byLastUse(workspace, now),
		},
	}, nil)
	return err
}

func byLastUse(workspace string, used time.Time) types.AttributeValue {
	return text(fmt.Sprintf("%015d#%s", used.UnixMilli(), workspace))
}

// Workspace reads one entry. One that is absent or expired has no List.
func (s *Store) Workspace(ctx context.Context, name string) (w Workspace, err error) {
	if err = s.get(ctx, workspaceItem(name), &w); w.expired(time.Now()) {
		w = Workspace{Name: name}
	}
	return w, err
}

// Archive moves a workspace between the two lists, and reports whether it exists.
func (s *Store) Archive(ctx context.Context, name string, away bool) (bool, error) {
	list := inUse
	if away {
		list = archived
	}
	return s.apply(ctx, workspaceItem(name), change{
		update: "SET #list = :list", condition: "expires > :now", aliases: aliases{"#list": topology.ListPartitionKey},
		values: values{":list": text(list), ":now": number(time.Now().Unix())},
	}, nil)
}

// WorkspacePage selects workspaces.
type WorkspacePage struct {
	// Prefix, unless empty, asks for those of both lists that start with it, by name.
	Prefix   string
	Archived bool
	// After is the next of the page before.
	After string
	Limit int
}

// Workspaces reads one page with one request, most recently used first. Without a
// prefix it reads the index, so it may miss the last moments.
func (s *Store) Workspaces(ctx context.Context, page WorkspacePage) (found []Workspace, next string, err error) {
	in := listed(inUse)
	if page.Archived {
		in = listed(archived)
	}
	*in.KeyConditionExpression += " AND #order < :after"
	in.ExpressionAttributeNames["#order"], in.ExpressionAttributeValues[":after"] = topology.ListSortKey, text(cmp.Or(page.After, "~"))
	in.ScanIndexForward = new(false)
	if page.Prefix != "" {
		// A space sorts before every character of a name, and a tilde after.
		first, last := max(page.Prefix, page.After+" "), page.Prefix+"~"
		in = &dynamodb.QueryInput{
			ConsistentRead: new(true), KeyConditionExpression: new("#partition = :all AND #name BETWEEN :first AND :last"),
			ExpressionAttributeNames:  aliases{"#partition": topology.PartitionKey, "#name": topology.SortKey},
			ExpressionAttributeValues: values{":all": text(inUse), ":first": text(min(first, last)), ":last": text(last)},
		}
	}
	in.TableName, in.Limit = &s.table, new(int32(page.Limit+1))
	out, err := s.db.Query(ctx, in)
	if err != nil {
		return nil, "", unusable(ctx, err)
	}
	for _, one := range out.Items[:min(len(out.Items), page.Limit)] {
		var w Workspace
		if err := decode(one, &w); err != nil {
			return nil, "", err
		}
		if !w.expired(time.Now()) {
			found = append(found, w)
		}
		if next = w.Order; page.Prefix != "" {
			next = w.Name
		}
	}
	if len(out.Items) <= page.Limit {
		next = ""
	}
	return found, next, nil
}
