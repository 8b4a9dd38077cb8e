package infra

import (
	"regexp"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"

	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
)

// allowAssistant lets that function hand calls to the worker and turns to itself, and use the Bedrock models that have no key.
// It reads the operator's secrets for the models' keys, and to hide the rest. It can start no browser and make no schedule.
func (d *deployment) allowAssistant(role awsiam.IRole) {
	allow(role, d.runs.workerARN, nil, "lambda:InvokeFunction")
	allow(role, d.fixedARN(topology.Assistant), nil, "lambda:InvokeFunction")
	d.allowOperatorsSecrets(role)
	for _, m := range d.cfg.Assistant.Models {
		if m.Provider != settings.Bedrock || m.KeySecret != "" {
			continue
		}
		for _, resource := range bedrockResources(role, m.Model) {
			allow(role, resource, nil, "bedrock:InvokeModelWithResponseStream")
		}
		accept(role, "IAM5", "An inference profile sends a request to its model in any of several regions.", `:bedrock:\*::foundation-model\/`)
	}
}

// profilePrefix starts the id of an inference profile, such as us.amazon.nova-pro-v1:0.
var profilePrefix = regexp.MustCompile(`^(us|us-gov|eu|apac|jp|au|ca|global)\.`)

func bedrockResources(role awsiam.IRole, id string) []string {
	models := "arn:" + *awscdk.Aws_PARTITION() + ":bedrock:*::foundation-model/"
	switch {
	case strings.HasPrefix(id, "arn:") && strings.Contains(id, "inference-profile/"):
		// Its ARN does not say which model is behind it.
		return []string{id, models + "*"}
	case strings.HasPrefix(id, "arn:"):
		return []string{id}
	case profilePrefix.MatchString(id):
		return []string{arn(role, "bedrock", "inference-profile/"+id), models + profilePrefix.ReplaceAllString(id, "")}
	}
	return []string{models + id}
}
