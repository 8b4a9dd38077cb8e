package dynamo

import "selenium-flow/shared/config/topology"

// tableDefinition is the body of a CreateTable request.
type tableDefinition struct {
	TableName              string
	BillingMode            string
	AttributeDefinitions   []attribute
	KeySchema              []key
	GlobalSecondaryIndexes []index
}

type attribute struct{ AttributeName, AttributeType string }

type key struct{ AttributeName, KeyType string }

type index struct {
	IndexName  string
	KeySchema  []key
	Projection projection
}

type projection struct{ ProjectionType string }

func define(name string) tableDefinition {
	return tableDefinition{
		TableName:   name,
		BillingMode: "PAY_PER_REQUEST",
		AttributeDefinitions: []attribute{
			{topology.PartitionKey, "S"}, {topology.SortKey, "S"},
			{topology.ListPartitionKey, "S"}, {topology.ListSortKey, "S"},
		},
		KeySchema: []key{{topology.PartitionKey, "HASH"}, {topology.SortKey, "RANGE"}},
		GlobalSecondaryIndexes: []index{{
			IndexName:  topology.ListIndex,
			KeySchema:  []key{{topology.ListPartitionKey, "HASH"}, {topology.ListSortKey, "RANGE"}},
			Projection: projection{"ALL"},
		}},
	}
}
