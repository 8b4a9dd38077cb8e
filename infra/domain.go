package infra

import (
	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigateway"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscertificatemanager"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsroute53"
	"github.com/aws/constructs-go/constructs/v10"

	"selenium-flow/shared/config/settings"
)

// newDomain serves the API at the root of stack.domain. With no hosted zone to
// write to, it returns the name that the user's own record must point at.
func newDomain(scope constructs.Construct, rest awsapigateway.RestApi, cfg settings.Stack) (target *string) {
	var certificate awscertificatemanager.ICertificate
	if cfg.CertificateARN != "" {
		certificate = awscertificatemanager.Certificate_FromCertificateArn(scope, new("Certificate"), &cfg.CertificateARN)
	} else {
		zone := awsroute53.HostedZone_FromHostedZoneId(scope, new("Zone"), &cfg.HostedZoneID)
		certificate = awscertificatemanager.NewCertificate(scope, new("Certificate"), &awscertificatemanager.CertificateProps{
			DomainName: &cfg.Domain, Validation: awscertificatemanager.CertificateValidation_FromDns(zone),
		})
	}
	domain := awsapigateway.NewDomainName(scope, new("Name"), &awsapigateway.DomainNameProps{
		DomainName: &cfg.Domain, Certificate: certificate, Mapping: rest,
		EndpointType: awsapigateway.EndpointType_REGIONAL, SecurityPolicy: awsapigateway.SecurityPolicy_TLS_1_2,
	})
	if cfg.HostedZoneID == "" {
		return domain.DomainNameAliasDomainName()
	}
	awsroute53.NewCfnRecordSet(scope, new("Record"), &awsroute53.CfnRecordSetProps{
		HostedZoneId: &cfg.HostedZoneID, Name: new(cfg.Domain + "."), Type: new("A"),
		AliasTarget: &awsroute53.CfnRecordSet_AliasTargetProperty{
			DnsName: domain.DomainNameAliasDomainName(), HostedZoneId: domain.DomainNameAliasHostedZoneId(),
		},
	})
	return nil
}
