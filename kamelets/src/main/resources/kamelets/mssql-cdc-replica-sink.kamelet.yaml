apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: mssql-cdc-replica-sink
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
    title: SQL Server CDC Replica Sink
    description: Keeps a replica of the source's tables in PostgreSQL or DuckDB, and can also keep their history. You must add the database's JDBC driver.
    type: object
    properties:
      url:
        title: URL
        description: The JDBC URL of the replica's database, which can be PostgreSQL or DuckDB.
        type: string
      username:
        title: Username
        description: The login for the replica's database.
        type: string
        x-descriptors: ["urn:camel:group:credentials"]
      password:
        title: Password
        description: The password for the replica's database.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      dataSource:
        title: Data Source
        description: The name of a DataSource bean for the replica's database. Use this property instead of url.
        type: string
      history:
        title: History
        description: Also keeps every version of each row. The versions are in a schema whose name ends in _history.
        type: boolean
        default: false
      softDelete:
        title: Soft Delete
        description: Keeps a deleted row in the replica, and sets the row's cdc_deleted column to true.
        type: boolean
        default: false
      schema:
        title: Schema
        description: The schema that holds all tables of the replica. By default, each table has the same schema name as in the source.
        type: string
      databaseColumn:
        title: Database Column
        description: The name of an extra column that holds the name of the source database. The column becomes the first part of each key, so that several source databases can share the replica's tables.
        type: string
  # No type is the default, because Camel 4.22 would convert the calling route's message to that type.
  dataTypes:
    in:
      types:
        json:
          format: application-json
          mediaType: application/json
          description: The body is the message that mssql-cdc-source has delivered to this route.
  dependencies:
    - "camel:kamelet"
    - "camel:sql"
    - "mvn:io.github.mssqlcdc:camel-mssql-cdc-kamelets:0.1.0-SNAPSHOT"
  template:
    beans:
      # Refuses a mistyped property, and reads RAW(env:NAME). The = keeps Camel from taking a value that starts with # for a bean.
      - name: cdcProperties
        type: "#class:io.github.mssqlcdc.kamelets.KameletProperties"
        properties:
          routeId: "{{routeId}}"
          options[url]: "={{?url}}"
          options[username]: "={{?username}}"
          options[password]: "={{?password}}"
          options[dataSource]: "={{?dataSource}}"
          options[history]: "={{history}}"
          options[softDelete]: "={{softDelete}}"
          options[schema]: "={{?schema}}"
          options[databaseColumn]: "={{?databaseColumn}}"
      - name: cdcDatabase
        type: "#class:io.github.mssqlcdc.kamelets.ReplicaDatabase('#bean:{{cdcProperties}}')"
      # An mssql-cdc-replica endpoint on that database.
      - name: cdcReplica
        type: "#class:io.github.mssqlcdc.kamelets.ReplicaEndpoint#create('#bean:{{cdcProperties}}', '{{cdcDatabase}}')"
      # A failure is for the calling route to handle.
      - name: cdcNoErrorHandler
        type: "#class:io.github.mssqlcdc.kamelets.NoErrorHandler"
    from:
      uri: "kamelet:source"
      steps:
        - policy:
            ref: "{{cdcNoErrorHandler}}"
            steps:
              # The bean above, by its name. Camel K's operator would refuse the scheme, which its catalog lacks.
              - to: "{{cdcReplica}}"
