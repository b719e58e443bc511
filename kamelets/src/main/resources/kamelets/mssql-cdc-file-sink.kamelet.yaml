apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: mssql-cdc-file-sink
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
    title: SQL Server CDC File Sink
    description: Appends changes to JSON Lines files, and forces the files to disk. Each database, table and day has its own file.
    type: object
    required: [directory]
    properties:
      directory:
        title: Directory
        description: The directory in which the sink writes its files. Put the directory on a volume that keeps its data across restarts.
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
    - "mvn:io.github.mssqlcdc:camel-mssql-cdc-kamelets:0.1.0-SNAPSHOT"
  template:
    beans:
      # Refuses a mistyped property, and reads RAW(env:NAME). The = keeps Camel from taking a value that starts with # for a bean.
      - name: cdcProperties
        type: "#class:io.github.mssqlcdc.kamelets.KameletProperties"
        properties:
          routeId: "{{routeId}}"
          options[directory]: "={{directory}}"
      # Runs the steps on an Exchange of their own, whose body is the parsed envelopes, and hands a failure to the calling route.
      - name: cdcSinkCall
        type: "#class:io.github.mssqlcdc.kamelets.SinkCall"
      # Camel's file endpoint neither forces an append to disk nor removes a torn line.
      - name: cdcAppend
        type: "#class:io.github.mssqlcdc.kamelets.FileSink('#bean:{{cdcProperties}}')"
    from:
      uri: "kamelet:source"
      steps:
        - policy:
            ref: "{{cdcSinkCall}}"
            steps:
              - process:
                  ref: "{{cdcAppend}}"
