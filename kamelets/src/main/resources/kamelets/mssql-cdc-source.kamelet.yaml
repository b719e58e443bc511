apiVersion: camel.apache.org/v1
kind: Kamelet
metadata:
  name: mssql-cdc-source
  annotations:
    camel.apache.org/kamelet.support.level: "Preview"
    camel.apache.org/catalog.version: "0.1.0-SNAPSHOT"
    camel.apache.org/kamelet.icon: "data:image/svg+xml;base64,PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCAyNCAyNCIgZmlsbD0ibm9uZSIgc3Ryb2tlPSIjYjMzIiBzdHJva2Utd2lkdGg9IjIiPjxlbGxpcHNlIGN4PSIxMiIgY3k9IjUiIHJ4PSI4IiByeT0iMyIvPjxwYXRoIGQ9Ik00IDV2MTRjMCA0IDE2IDQgMTYgMFY1TTggMTRoOGwtMy0zbTMgMy0zIDMiLz48L3N2Zz4="
    camel.apache.org/provider: "camel-mssql-cdc"
    camel.apache.org/kamelet.group: "SQL Server CDC"
    camel.apache.org/kamelet.namespace: "Database"
  labels:
    camel.apache.org/kamelet.type: "source"
spec:
  definition:
    title: SQL Server CDC Source
    description: Streams the row changes of SQL Server tables in commit order, from Change Data Capture.
    type: object
    required: [serverName, databaseName, tables, checkpointName]
    properties:
      serverName:
        title: Server Name
        description: The host name or IP address of the source server.
        type: string
      serverPort:
        title: Server Port
        description: The port of the source server. By default, the port is 1433, or the port of the instance that instanceName names.
        type: integer
      instanceName:
        title: Instance Name
        description: The name of a SQL Server instance. The driver asks SQL Server Browser for the instance's port.
        type: string
      databaseName:
        title: Database Name
        description: The name of the source database.
        type: string
      username:
        title: Username
        description: The login for the source database. For a Microsoft Entra identity, give the client id.
        type: string
        x-descriptors: ["urn:camel:group:credentials"]
      password:
        title: Password
        description: The password of the login, or the client secret of an Entra identity. ActiveDirectoryDefault and ActiveDirectoryManagedIdentity need no password.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      authentication:
        title: Authentication
        description: Sets how the Kamelet logs in. The methods that start with ActiveDirectory need the dependency com.azure:azure-identity.
        type: string
        default: "SqlPassword"
        enum: [SqlPassword, ActiveDirectoryDefault, ActiveDirectoryManagedIdentity, ActiveDirectoryServicePrincipal, ActiveDirectoryPassword]
      encrypt:
        title: Encrypt
        description: Encrypts the connections with TLS.
        type: boolean
        default: true
      trustServerCertificate:
        title: Trust Server Certificate
        description: Accepts the server's certificate without checking it.
        type: boolean
        default: false
      applicationIntent:
        title: Application Intent
        description: Sets which server of an availability group the Kamelet reads. With ReadOnly, it reads from a secondary replica. The connection for the checkpoint always uses ReadWrite.
        type: string
        default: "ReadWrite"
        enum: [ReadWrite, ReadOnly]
      socketTimeout:
        title: Socket Timeout
        description: The time for which the server may send nothing, in milliseconds. If a statement times out, its next attempt gets more time.
        type: integer
        default: 30000
      tables:
        title: Tables
        description: The tables to read, as a comma-separated list of schema.table, schema.* or *.
        type: string
      format:
        title: Format
        description: Sets the format of the body. With json, the body is the JSON envelope of the change. With cloudevents, the body is a structured CloudEvent whose data is the envelope.
        type: string
        default: "json"
        enum: [json, cloudevents]
      captureMethod:
        title: Capture Method
        description: Sets how the consumer finds the changes. With cdc, it reads Change Data Capture. With changeTracking, it reads Change Tracking. With rowversion, it reads each table's rowversion column, and cannot see deletes.
        type: string
        default: cdc
        enum: ["cdc", "changeTracking", "rowversion"]
      startFrom:
        title: Start From
        description: Sets where the consumer begins when it has no checkpoint. With snapshot, it copies the tables and delivers all later changes. With earliest, it begins at the oldest change that the server holds. With latest, it begins at the next change. With an LSN or an ISO instant, it begins at the first commit at or after that point. With an event id or lsn:seqval, it begins after that change. Change Tracking and rowversion take a version instead of an LSN.
        type: string
        default: "snapshot"
      onGap:
        title: On Gap
        description: Sets what the consumer does at a gap, which means that the server no longer holds the next changes. With fail, the consumer stops delivering. With snapshot, it copies the affected tables again. With skip, it logs the gap and continues without the lost changes.
        type: string
        default: "fail"
        enum: [fail, snapshot, skip]
      operations:
        title: Operations
        description: The operations to deliver, as a comma-separated list of insert, update and delete. By default, the consumer delivers all three. An update of a key counts as a delete and an insert. An update of a unique column can count in the same way.
        type: string
      excludeTables:
        title: Exclude Tables
        description: The tables that a wildcard leaves out, as a comma-separated list.
        type: string
      excludeColumns:
        title: Exclude Columns
        description: The columns that the consumer never reads from the server, as a comma-separated list. Write each name as column, table.column or schema.table.column. You cannot exclude a key column.
        type: string
      captureInstances:
        title: Capture Instances
        description: The capture instances to read, as a comma-separated list. The consumer stays on these instances, even if their tables get newer instances.
        type: string
      manageCaptureInstances:
        title: Manage Capture Instances
        description: Lets the consumer enable CDC on its tables, and replace a table's capture instance when the columns change. The login must be a member of db_owner.
        type: boolean
        default: false
      netChanges:
        title: Net Changes
        description: Delivers only the last change of each key in a page. A page is the set of changes that the consumer reads at one time. A sink that upserts ends with the same rows as without this option.
        type: boolean
        default: false
      splitUpdates:
        title: Split Updates
        description: "Delivers each update as two Exchanges: first UPDATE_BEFORE with the old row, then UPDATE_AFTER with the new row."
        type: boolean
        default: false
      snapshotMarkers:
        title: Snapshot Markers
        description: Sends a SNAPSHOT_BEGIN marker before the first snapshot of a table, and a SNAPSHOT_END marker after that snapshot. A marker has an empty row. A snapshot after a gap or on request has markers without this option. The Debezium formats have no markers.
        type: boolean
        default: false
      snapshotConcurrency:
        title: Snapshot Concurrency
        description: The number of connections that read a snapshot, from 1 to 32. Several connections read different key ranges of a large table, or different small tables, at the same time.
        type: integer
        default: 1
      serverTimeZone:
        title: Server Time Zone
        description: The time zone of the server, such as Europe/Berlin or W. Europe Standard Time. By default, the consumer asks the server for its time zone.
        type: string
      maxMessagesPerPoll:
        title: Max Messages Per Poll
        description: Limits how many changes one poll delivers, and how many rows one statement reads. A statement reads fewer rows if the rows are large. With 0, a poll has no limit, and statements keep their default size. The default size is 5000 rows. It can grow to 20000 rows if the server is distant, or if a snapshot uses several connections. Any value other than 0 or 5000 is a fixed limit.
        type: integer
        default: 5000
      delay:
        title: Delay
        description: The time that the consumer waits after a poll that found nothing, such as 500ms or 5s. By default, it waits 100 milliseconds. After 30 seconds without a change, the default becomes one second.
        type: string
      concurrency:
        title: Concurrency
        description: The number of Exchanges that the route may process at the same time, from 1 to 1000. Above 1, only the changes with the same table and key stay in order. You cannot combine a value above 1 with groupBy.
        type: integer
        default: 1
      partitionBy:
        title: Partition By
        description: The columns that keep related changes in order under concurrency, as a comma-separated list. Changes with equal values in these columns stay in order, even across tables. The JMS sink also makes its message group from these values.
        type: string
      groupBy:
        title: Group By
        description: Sets how many changes one message holds. With change, each change has its own message. With transaction, a message is a JSON array of the changes of one transaction. With batch, a message is a JSON array of the changes that were read together.
        type: string
        default: change
        enum: ["change", "transaction", "batch"]
      checkpointName:
        title: Checkpoint Name
        description: The name under which the checkpoint is stored. Give each consumer a different name.
        type: string
      checkpointInterval:
        title: Checkpoint Interval
        description: The time between two saves of the checkpoint. With 0, the consumer saves after every change. The consumer always saves at a clean stop.
        type: string
        default: "1s"
      checkpointTable:
        title: Checkpoint Table
        description: The table that stores the checkpoint. The consumer creates the table if it is missing. The default is dbo.cdc_checkpoints. With checkpointDataSource, the default is cdc_checkpoints.
        type: string
      checkpointDatabaseName:
        title: Checkpoint Database Name
        description: The database that holds the checkpoint table. The default is the value of databaseName.
        type: string
      checkpointServerName:
        title: Checkpoint Server Name
        description: The server that holds the checkpoint table. The default is the source server.
        type: string
      checkpointServerPort:
        title: Checkpoint Server Port
        description: The port of the server that checkpointServerName names.
        type: integer
      checkpointInstanceName:
        title: Checkpoint Instance Name
        description: The name of a SQL Server instance on the server that checkpointServerName names.
        type: string
      checkpointUsername:
        title: Checkpoint Username
        description: The login that writes the checkpoint. By default, the Kamelet uses the login and the password of the source database.
        type: string
        x-descriptors: ["urn:camel:group:credentials"]
      # With the dot, Camel knows it for a password and masks it in its logs.
      checkpoint.password:
        title: Checkpoint Password
        description: The password for checkpointUsername.
        type: string
        format: password
        x-descriptors: ["urn:camel:group:credentials"]
      checkpointDataSource:
        title: Checkpoint Data Source
        description: The name of a DataSource bean for the database that holds the checkpoint table. Use this property instead of a checkpoint server and login.
        type: string
      transacted:
        title: Transacted
        description: Runs each Exchange in a transaction on checkpointDataSource, and saves the checkpoint in the same transaction. The route's writes to that DataSource then happen exactly once.
        type: boolean
        default: false
      checkpointFile:
        title: Checkpoint File
        description: A file that stores the checkpoint instead of the table. Put the file on a volume that keeps its data across restarts.
        type: string
      idempotentRepository:
        title: Idempotent Repository
        description: The name of an IdempotentRepository bean that stores the checkpoint instead of the table. The repository must keep its keys across restarts.
        type: string
  # No type is the default, because Camel 4.22 would convert the calling route's message to that type.
  dataTypes:
    out:
      types:
        json:
          format: application-json
          mediaType: application/json
          description: The body is the JSON envelope of a change. With format=cloudevents, the body is a CloudEvent that holds the envelope.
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
          options[serverName]: "={{serverName}}"
          options[serverPort]: "={{?serverPort}}"
          options[instanceName]: "={{?instanceName}}"
          options[databaseName]: "={{databaseName}}"
          options[username]: "={{?username}}"
          options[password]: "={{?password}}"
          options[authentication]: "={{authentication}}"
          options[encrypt]: "={{encrypt}}"
          options[trustServerCertificate]: "={{trustServerCertificate}}"
          options[applicationIntent]: "={{applicationIntent}}"
          options[socketTimeout]: "={{socketTimeout}}"
          options[tables]: "={{tables}}"
          options[format]: "={{format}}"
          options[captureMethod]: "={{captureMethod}}"
          options[startFrom]: "={{startFrom}}"
          options[onGap]: "={{onGap}}"
          options[operations]: "={{?operations}}"
          options[excludeTables]: "={{?excludeTables}}"
          options[excludeColumns]: "={{?excludeColumns}}"
          options[captureInstances]: "={{?captureInstances}}"
          options[manageCaptureInstances]: "={{manageCaptureInstances}}"
          options[netChanges]: "={{netChanges}}"
          options[splitUpdates]: "={{splitUpdates}}"
          options[snapshotMarkers]: "={{snapshotMarkers}}"
          options[snapshotConcurrency]: "={{snapshotConcurrency}}"
          options[serverTimeZone]: "={{?serverTimeZone}}"
          options[maxMessagesPerPoll]: "={{maxMessagesPerPoll}}"
          options[delay]: "={{?delay}}"
          options[concurrency]: "={{concurrency}}"
          options[partitionBy]: "={{?partitionBy}}"
          options[groupBy]: "={{groupBy}}"
          options[checkpointName]: "={{checkpointName}}"
          options[checkpointInterval]: "={{checkpointInterval}}"
          options[checkpointTable]: "={{?checkpointTable}}"
          options[checkpointDatabaseName]: "={{?checkpointDatabaseName}}"
          options[checkpointServerName]: "={{?checkpointServerName}}"
          options[checkpointServerPort]: "={{?checkpointServerPort}}"
          options[checkpointInstanceName]: "={{?checkpointInstanceName}}"
          options[checkpointUsername]: "={{?checkpointUsername}}"
          options[checkpoint.password]: "={{?checkpoint.password}}"
          options[checkpointDataSource]: "={{?checkpointDataSource}}"
          options[transacted]: "={{transacted}}"
          options[checkpointFile]: "={{?checkpointFile}}"
          options[idempotentRepository]: "={{?idempotentRepository}}"
      # An mssql-cdc endpoint, with DataSources that are built from the properties.
      - name: cdcEndpoint
        type: "#class:io.github.mssqlcdc.kamelets.SourceEndpoint('#bean:{{cdcProperties}}')"
      - name: cdcOutput
        type: "#class:io.github.mssqlcdc.kamelets.OutputFormat('#bean:{{cdcProperties}}')"
      # A failure is for the calling route to handle.
      - name: cdcNoErrorHandler
        type: "#class:io.github.mssqlcdc.kamelets.NoErrorHandler"
    from:
      # The bean above, by its name. Camel 4.8 cannot reach it through ref:.
      uri: "{{cdcEndpoint}}"
      steps:
        - policy:
            ref: "{{cdcNoErrorHandler}}"
            steps:
              - process:
                  ref: "{{cdcOutput}}"
        - to: "kamelet:sink"
