apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: mssql-cdc-http-sink
  annotations:
    camel.apache.org/kamelet.support.level: "Preview"
    camel.apache.org/catalog.version: "0.1.0-SNAPSHOT"
    camel.apache.org/kamelet.icon: "data:image/svg+xml;base64,PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCAyNCAyNCIgZmlsbD0ibm9uZSIgc3Ryb2tlPSIjYjMzIiBzdHJva2Utd2lkdGg9IjIiPjxlbGxpcHNlIGN4PSIxMiIgY3k9IjUiIHJ4PSI4IiByeT0iMyIvPjxwYXRoIGQ9Ik00IDV2MTRjMCA0IDE2IDQgMTYgMFY1TTggMTRoOGwtMy0zbTMgMy0zIDMiLz48L3N2Zz4="
    camel.apache.org/provider: "camel-mssql-cdc"
    camel.apache.org/kamelet.group: "SQL Server CDC"
    camel.apache.org/kamelet.namespace: "Database"
  labels:
    camel.apache.org/kamelet.type: "sink"
spec:
  definition:
    title: SQL Server CDC HTTP Sink
    description: Posts each change to a URL, with the event id in the Idempotency-Key header. The sink retries after a temporary failure.
    type: object
    required: [url]
    properties:
      url:
        title: URL
        description: The http or https URL to which the sink posts the changes.
        type: string
      accessToken:
        title: Bearer Token
        description: A bearer token that the sink sends in the Authorization header.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      connectTimeout:
        title: Connect Timeout
        description: The longest wait for a connection, in milliseconds.
        type: integer
        default: 10000
      requestTimeout:
        title: Request Timeout
        description: The longest time for one request and its whole response, in milliseconds.
        type: integer
        default: 30000
      retries:
        title: Retries
        description: The number of times that the sink repeats a failed request before the Exchange fails. The sink does not repeat a request that the receiver refuses with HTTP 400, 413 or 422.
        type: integer
        default: 5
      retryDelay:
        title: Retry Delay
        description: The wait before the first retry, in milliseconds. The wait doubles with each retry, up to 30 seconds.
        type: integer
        default: 500
      caCertificate:
        title: CA Certificate
        description: A file of PEM certificates. The sink trusts these certificates instead of the JVM's trust store.
        type: string
      keyStore:
        title: Key Store
        description: A PKCS 12 file that holds the client certificate and its private key.
        type: string
      keyStore.password:
        title: Key Store Password
        description: The password of the keyStore file.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      proxyHost:
        title: Proxy Host
        description: The host name of an HTTP proxy. By default, the sink uses the proxy that the JVM's system properties name.
        type: string
      proxyPort:
        title: Proxy Port
        description: The port of the proxy.
        type: integer
      proxyAuthUsername:
        title: Proxy Username
        description: The login for the proxy.
        type: string
      proxyAuthPassword:
        title: Proxy Password
        description: The password for the proxy.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      oauth2TokenEndpoint:
        title: OAuth Token Endpoint
        description: The URL at which the sink gets a bearer token with OAuth 2 client credentials. Use this property instead of accessToken.
        type: string
      oauth2ClientId:
        title: OAuth Client Id
        description: The client id that the sink sends to the token endpoint.
        type: string
      oauth2.clientSecret:
        title: OAuth Client Secret
        description: The client secret that the sink sends to the token endpoint.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      oauth2Scope:
        title: OAuth Scope
        description: The scope that the sink requests from the token endpoint.
        type: string
  # No type is the default, because Camel 4.22 would convert the calling route's message to that type.
  dataTypes:
    in:
      types:
        json:
          format: application-json
          mediaType: application/json
          description: The body is the JSON envelope of a change, or a CloudEvent that holds an envelope. It can also be a JSON array of envelopes or CloudEvents.
  dependencies:
    - "camel:kamelet"
    - "camel:bean"
    - "camel:http"
    - "mvn:io.github.mssqlcdc:camel-mssql-cdc-kamelets:0.1.0-SNAPSHOT"
  template:
    beans:
      # Refuses a mistyped property, and reads RAW(env:NAME). The = keeps Camel from taking a value that starts with # for a bean.
      - name: cdcProperties
        type: "#class:io.github.mssqlcdc.kamelets.KameletProperties"
        properties:
          routeId: "{{routeId}}"
          options[url]: "={{url}}"
          options[accessToken]: "={{?accessToken}}"
          options[connectTimeout]: "={{connectTimeout}}"
          options[requestTimeout]: "={{requestTimeout}}"
          options[retries]: "={{retries}}"
          options[retryDelay]: "={{retryDelay}}"
          options[caCertificate]: "={{?caCertificate}}"
          options[keyStore]: "={{?keyStore}}"
          options[keyStore.password]: "={{?keyStore.password}}"
          options[proxyHost]: "={{?proxyHost}}"
          options[proxyPort]: "={{?proxyPort}}"
          options[proxyAuthUsername]: "={{?proxyAuthUsername}}"
          options[proxyAuthPassword]: "={{?proxyAuthPassword}}"
          options[oauth2TokenEndpoint]: "={{?oauth2TokenEndpoint}}"
          options[oauth2ClientId]: "={{?oauth2ClientId}}"
          options[oauth2.clientSecret]: "={{?oauth2.clientSecret}}"
          options[oauth2Scope]: "={{?oauth2Scope}}"
      # Runs the steps on an Exchange of their own, whose body is the parsed envelopes, and hands a failure to the calling route.
      - name: cdcSinkCall
        type: "#class:io.github.mssqlcdc.kamelets.SinkCall"
      # Camel's error handler, with retries and retryDelay.
      - name: cdcRedelivery
        type: "#class:io.github.mssqlcdc.kamelets.Redelivery('#bean:{{cdcProperties}}')"
      - name: cdcHttp
        type: "#class:io.github.mssqlcdc.kamelets.HttpSettings('#bean:{{cdcProperties}}')"
      - name: cdcTls
        type: "#class:io.github.mssqlcdc.kamelets.HttpTls('#bean:{{cdcProperties}}')"
    from:
      uri: "kamelet:source"
      steps:
        - policy:
            ref: "{{cdcSinkCall}}"
            steps:
              - setProperty: {name: key, simple: "${body.idempotencyKey}"}
              - setHeader: {name: Idempotency-Key, simple: "${exchangeProperty.key}"}
              - setHeader: {name: Content-Type, simple: "${body.contentType}"}
              - setHeader: {name: CamelHttpUri, method: {ref: "{{cdcHttp}}", method: url}}
              - setBody: {simple: "${body.json}"}
              - convertBodyTo: {type: "byte[]", charset: UTF-8}
              - policy:
                  ref: "{{cdcRedelivery}}"
                  steps:
                    - to:
                        # CamelHttpUri takes the place of this address.
                        uri: "https://receiver.invalid"
                        parameters:
                          httpMethod: POST
                          throwExceptionOnFailure: false
                          httpClientConfigurer: "#bean:{{cdcHttp}}"
                          sslContextParameters: "#bean:{{cdcTls}}"
                          useSystemProperties: true
                          connectionsPerRoute: 1000
                          maxTotalConnections: 1000
                    # Only 400, 413 and 422 are about the change itself. A wrong token or address would refuse every change alike.
                    - filter:
                        simple: "${header.CamelHttpResponseCode} !regex '2..|400|413|422'"
                        steps:
                          - choice:
                              when:
                                - simple: "${header.Retry-After} regex '[1-9]|[12][0-9]'"
                                  steps:
                                    - setHeader: {name: CamelRedeliveryDelay, simple: "${header.Retry-After}000"}
                                - simple: "${header.Retry-After} regex '[1-9][0-9]+'"
                                  steps:
                                    - setHeader: {name: CamelRedeliveryDelay, constant: "30000"}
                          - throwException:
                              exceptionType: java.io.IOException
                              message: "The POST of ${exchangeProperty.key} ended with HTTP ${header.CamelHttpResponseCode}."
              - filter:
                  simple: "${header.CamelHttpResponseCode} !regex '2..'"
                  steps:
                    - log:
                        loggingLevel: WARN
                        logName: io.github.mssqlcdc.kamelets
                        message: "The POST of ${exchangeProperty.key} ended with HTTP ${header.CamelHttpResponseCode}, a refusal."
                    - throwException:
                        exceptionType: io.github.mssqlcdc.kamelets.ChangeRefusedException
                        message: "The POST of ${exchangeProperty.key} ended with HTTP ${header.CamelHttpResponseCode}."
