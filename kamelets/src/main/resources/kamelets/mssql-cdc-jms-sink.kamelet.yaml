apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: mssql-cdc-jms-sink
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
    title: SQL Server CDC JMS Sink
    description: Sends each change as a persistent JMS message. Changes with the same key are in the same message group.
    type: object
    required: [destinationName]
    properties:
      destinationName:
        title: Destination Name
        description: The name of the queue or topic that receives the messages.
        type: string
      destinationType:
        title: Destination Type
        description: Sets whether the destination is a queue or a topic.
        type: string
        default: "queue"
        enum: [queue, topic]
      connectionFactory:
        title: Connection Factory
        description: The name of a jakarta.jms.ConnectionFactory bean. If the registry holds exactly one connection factory, you can omit this property.
        type: string
      username:
        title: Username
        description: The login for the broker. By default, the sink uses the login of the connection factory.
        type: string
        x-descriptors: ["urn:camel:group:credentials"]
      password:
        title: Password
        description: The password for the broker.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      duplicateIdProperty:
        title: Duplicate Id Property
        description: The JMS property that the broker uses to detect duplicates. The sink sets this property to the event id. The default works with ActiveMQ Artemis.
        type: string
        default: "_AMQ_DUPL_ID"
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
    - "camel:jms"
    - "mvn:io.github.mssqlcdc:camel-mssql-cdc-kamelets:0.1.0-SNAPSHOT"
  template:
    beans:
      # Refuses a mistyped property, and reads RAW(env:NAME). The = keeps Camel from taking a value that starts with # for a bean.
      - name: cdcProperties
        type: "#class:io.github.mssqlcdc.kamelets.KameletProperties"
        properties:
          routeId: "{{routeId}}"
          options[destinationName]: "={{destinationName}}"
          options[destinationType]: "={{destinationType}}"
          options[connectionFactory]: "={{?connectionFactory}}"
          options[username]: "={{?username}}"
          options[password]: "={{?password}}"
          options[duplicateIdProperty]: "={{duplicateIdProperty}}"
      # Runs the steps on an Exchange of their own, whose body is the parsed envelopes, and hands a failure to the calling route.
      - name: cdcSinkCall
        type: "#class:io.github.mssqlcdc.kamelets.SinkCall"
      - name: cdcConnections
        type: "#class:io.github.mssqlcdc.kamelets.JmsConnections('#bean:{{cdcProperties}}')"
      - name: cdcJms
        type: "#class:io.github.mssqlcdc.kamelets.JmsSettings('#bean:{{cdcProperties}}')"
    from:
      uri: "kamelet:source"
      steps:
        - policy:
            ref: "{{cdcSinkCall}}"
            steps:
              # Not in a transaction: Artemis refuses a whole one for one duplicate, so a group that overlaps an earlier one would never pass.
              - split:
                  simple: "${body.changes}"
                  stopOnException: true
                  steps:
                    - setHeader: {name: JMSXGroupID, simple: "${body.orderGroup}"}
                    - setHeader: {name: cdcEventId, simple: "${body.id}"}
                    - setHeader: {name: cdcOperation, simple: "${body.operation}"}
                    - setHeader: {name: cdcDatabase, simple: "${body.database}"}
                    - setHeader: {name: cdcSchema, simple: "${body.schema}"}
                    - setHeader: {name: cdcTable, simple: "${body.table}"}
                    - setHeader: {name: cdcLsn, simple: "${body.lsn}"}
                    - setHeader: {name: cdcVersion, simple: "${body.version}"}
                    - bean: {ref: "{{cdcJms}}", method: setDuplicateId}
                    - setBody: {simple: "${body.json}"}
                    - to:
                        # The resolver puts destinationName in place of this name.
                        uri: "jms:destination"
                        parameters:
                          destinationResolver: "#bean:{{cdcJms}}"
                          connectionFactory: "#bean:{{cdcConnections}}"
                          jmsMessageType: Text
                          jmsKeyFormatStrategy: passthrough
                          # Persistent and for good, whatever the application's jms component is set to.
                          explicitQosEnabled: true
                          preserveMessageQos: false
                          deliveryMode: 2
                          timeToLive: -1
                          transacted: false
                          disableReplyTo: true
