package store

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"selenium-flow/shared/topology"
)

const suspectsPartition = "suspects"

// Suspects are objects that a change may leave with no item naming them.
type Suspects struct {
	// ID starts with the time of the change.
	ID      string   `json:"sk"`
	Objects []string `json:"objects"`
}

func suspectsAt(t time.Time) string { return fmt.Sprintf("%015d", t.UnixMilli()) }

// Suspect notes the objects before the change starts.
func (s *Store) Suspect(ctx context.Context, objects []string) (Suspects, error) {
	noted := Suspects{suspectsAt(time.Now()) + "-" + rand.Text(), objects}
	_, err := s.apply(ctx, key(suspectsPartition, noted.ID), change{
		update: "SET v = :format, #objects = :objects", aliases: aliases{"#objects": "objects"},
		values: values{":format": number(format), ":objects": encode(objects)},
	}, nil)
	return noted, err
}

// Acquit ends a note.
func (s *Store) Acquit(ctx context.Context, noted Suspects) error {
	_, err := s.remove(ctx, key(suspectsPartition, noted.ID), change{})
	return err
}

// SuspectsBefore lists the notes that are older than a time, oldest first.
func (s *Store) SuspectsBefore(ctx context.Context, t time.Time) ([]Suspects, error) {
	return query[Suspects](ctx, s, &dynamodb.QueryInput{
		ConsistentRead: new(true), KeyConditionExpression: new("#partition = :suspects AND #id < :before"),
		ExpressionAttributeNames:  aliases{"#partition": topology.PartitionKey, "#id": topology.SortKey},
		ExpressionAttributeValues: values{":suspects": text(suspectsPartition), ":before": text(suspectsAt(t))},
	})
}

// Names reports whether an item names an object of a folder that never expires.
func (s *Store) Names(ctx context.Context, object string) (bool, error) {
	folder, rest, _ := strings.Cut(object, "/")
	workspace, _, _ := strings.Cut(rest, "/")
	prefix, known := map[string]string{
		topology.FlowsFolder: flowPrefix, topology.KeptFolder: Folder{Name: "files"}.prefix(), topology.ScheduleDataFolder: schedulePrefix,
	}[folder]
	if !known {
		return false, fmt.Errorf("nothing says which items name the objects in %s", folder)
	}
	type naming struct {
		Object string `json:"object"`
		Plan   Plan   `json:"plan"`
		Source File   `json:"original"`
	}
	items, err := query[naming](ctx, s, startingWith(workspace, prefix))
	if err == nil && folder == topology.KeptFolder {
		// A file that is between two names has only its mark.
		var marks []naming
		marks, err = query[naming](ctx, s, startingWith(workspace, arrivalPrefix))
		items = append(items, marks...)
	}
	return slices.ContainsFunc(items, func(i naming) bool {
		return i.Object == object || i.Plan.SiteData == object || i.Source.Object == object
	}), err
}
