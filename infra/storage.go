package infra

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsdynamodb"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
)

type storage struct {
	table  awsdynamodb.Table
	bucket awss3.Bucket
}

// newStorage makes what outlives the stack. A literal name and the Retain policy
// are what CloudFormation needs in order to import a resource that exists.
func newStorage(scope constructs.Construct, values settings.Values) storage {
	cfg := values.Stack
	table := awsdynamodb.NewTable(scope, new("Table"), &awsdynamodb.TableProps{
		TableName:           ifSet(cfg.TableName),
		PartitionKey:        textKey(topology.PartitionKey),
		SortKey:             textKey(topology.SortKey),
		TimeToLiveAttribute: new(topology.ExpiryAttribute),
		BillingMode:         awsdynamodb.BillingMode_PAY_PER_REQUEST,
		Stream:              awsdynamodb.StreamViewType_NEW_AND_OLD_IMAGES,
		RemovalPolicy:       awscdk.RemovalPolicy_RETAIN,
		PointInTimeRecoverySpecification: &awsdynamodb.PointInTimeRecoverySpecification{
			PointInTimeRecoveryEnabled: new(true),
		},
	})
	table.AddGlobalSecondaryIndex(&awsdynamodb.GlobalSecondaryIndexProps{
		IndexName:      new(topology.ListIndex),
		PartitionKey:   textKey(topology.ListPartitionKey),
		SortKey:        textKey(topology.ListSortKey),
		ProjectionType: awsdynamodb.ProjectionType_ALL,
	})

	bucket := awss3.NewBucket(scope, new("Bucket"), &awss3.BucketProps{
		BucketName:        ifSet(cfg.BucketName),
		BlockPublicAccess: awss3.BlockPublicAccess_BLOCK_ALL(),
		Encryption:        awss3.BucketEncryption_S3_MANAGED,
		EnforceSSL:        new(true),
		RemovalPolicy:     awscdk.RemovalPolicy_RETAIN,
		LifecycleRules:    new(lifecycleRules(values)),
		// The admin page sends a presigned upload. Its signature is the guard, not its origin.
		Cors: &[]*awss3.CorsRule{{
			AllowedMethods: &[]awss3.HttpMethods{awss3.HttpMethods_PUT}, AllowedOrigins: jsii.Strings("*"), AllowedHeaders: jsii.Strings("*"),
		}},
	})
	accept(bucket, "S1", "Access logs would copy object names and presigned queries into a second bucket.")
	return storage{table, bucket}
}

func lifecycleRules(values settings.Values) []*awss3.LifecycleRule {
	rules := []*awss3.LifecycleRule{
		{Id: new("unfinished-uploads"), AbortIncompleteMultipartUploadAfter: awscdk.Duration_Days(new(1.0))},
	}
	for _, folder := range topology.Folders() {
		if days := folder.Days(values); days > 0 {
			rules = append(rules, &awss3.LifecycleRule{
				Id: &folder.Name, Prefix: new(folder.Name + "/"), Expiration: awscdk.Duration_Days(new(float64(days))),
			})
		}
	}
	return rules
}

// allowFolders grants a function what topology.Folders gives it.
func (s storage) allowFolders(role awsiam.IRole, function string) {
	reads := false
	for _, folder := range topology.Folders() {
		var actions []string
		if slices.Contains(folder.Read, function) {
			actions, reads = append(actions, "s3:GetObject"), true
		}
		if slices.Contains(folder.Write, function) {
			actions = append(actions, "s3:PutObject")
		}
		if slices.Contains(folder.Delete, function) {
			actions = append(actions, "s3:DeleteObject")
		}
		if actions != nil {
			allow(role, *s.bucket.ArnForObjects(new(folder.Name + "/*")), nil, actions...)
			accept(role, "IAM5", "Objects are named as they are made, within the folder.", `^Resource::<StorageBucket\w+\.Arn>\/`+folder.Name+`\/\*$`)
		}
	}
	if reads {
		// Without it, S3 answers 403 for a missing object, as it does for a forbidden one.
		allow(role, *s.bucket.BucketArn(), nil, "s3:ListBucket")
	}
}

func textKey(name string) *awsdynamodb.Attribute {
	return &awsdynamodb.Attribute{Name: &name, Type: awsdynamodb.AttributeType_STRING}
}

func ifSet(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
