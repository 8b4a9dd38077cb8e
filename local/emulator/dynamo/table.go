package dynamo

import "selenium-flow/shared/config/topology"

type object = map[string]any

// define gives the body of the CreateTable request.
func define(name string) object {
	attribute := func(name string) object { return object{"AttributeName": name, "AttributeType": "S"} }
	keys := func(partition, sort string) []object {
		return []object{{"AttributeName": partition, "KeyType": "HASH"}, {"AttributeName": sort, "KeyType": "RANGE"}}
	}
	return object{
		"TableName":   name,
		"BillingMode": "PAY_PER_REQUEST",
		"AttributeDefinitions": []object{
			attribute(topology.PartitionKey), attribute(topology.SortKey),
			attribute(topology.ListPartitionKey), attribute(topology.ListSortKey),
		},
		"KeySchema": keys(topology.PartitionKey, topology.SortKey),
		"GlobalSecondaryIndexes": []object{{
			"IndexName":  topology.ListIndex,
			"KeySchema":  keys(topology.ListPartitionKey, topology.ListSortKey),
			"Projection": object{"ProjectionType": "ALL"},
		}},
	}
}
