package cloud

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"selenium-flow/shared/config/topology"
)

// housekeeper is the name under which the emulator does AWS's own work.
const housekeeper = "aws"

// Expire does what the table's TTL and the bucket's lifecycle rules would have done
// by that time. days gives the life of the objects under each prefix.
func (c *Cloud) Expire(ctx context.Context, now time.Time, days map[string]int) error {
	return errors.Join(c.expireItems(ctx, now), c.expireObjects(ctx, now, days))
}

func (c *Cloud) expireItems(ctx context.Context, now time.Time) error {
	db := dynamodb.NewFromConfig(c.SDKConfig(housekeeper))
	past := new(topology.ExpiryAttribute + " < :now")
	values := map[string]types.AttributeValue{":now": &types.AttributeValueMemberN{Value: strconv.FormatInt(now.Unix(), 10)}}
	pages := dynamodb.NewScanPaginator(db, &dynamodb.ScanInput{
		TableName: new(Table), ConsistentRead: new(true), FilterExpression: past, ExpressionAttributeValues: values,
		ProjectionExpression: new(topology.PartitionKey + ", " + topology.SortKey),
	})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return err
		}
		for _, key := range page.Items {
			_, err := db.DeleteItem(ctx, &dynamodb.DeleteItemInput{TableName: new(Table), Key: key, ConditionExpression: past, ExpressionAttributeValues: values})
			if _, renewed := errors.AsType[*types.ConditionalCheckFailedException](err); err != nil && !renewed {
				return err
			}
		}
	}
	return nil
}

func (c *Cloud) expireObjects(ctx context.Context, now time.Time, days map[string]int) error {
	client := s3.NewFromConfig(c.SDKConfig(housekeeper))
	for prefix, life := range days {
		for pages := s3.NewListObjectsV2Paginator(client, &s3.ListObjectsV2Input{Bucket: new(Bucket), Prefix: &prefix}); pages.HasMorePages(); {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return err
			}
			for _, object := range page.Contents {
				if object.LastModified.AddDate(0, 0, life).After(now) {
					continue
				}
				if _, err := client.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: new(Bucket), Key: object.Key}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
