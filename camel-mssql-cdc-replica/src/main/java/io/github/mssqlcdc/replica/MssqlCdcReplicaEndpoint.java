package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.change.SnapshotBoundary;
import io.github.mssqlcdc.change.SnapshotListener;
import io.github.mssqlcdc.route.Delivery;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import javax.sql.DataSource;
import org.apache.camel.Category;
import org.apache.camel.Consumer;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.UriEndpoint;
import org.apache.camel.spi.UriParam;
import org.apache.camel.spi.UriPath;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.DefaultProducer;
import org.jspecify.annotations.Nullable;

/** Keep a replica of SQL Server tables, with history, in PostgreSQL or DuckDB. */
@UriEndpoint(
        firstVersion = "0.1.0",
        scheme = "mssql-cdc-replica",
        title = "SQL Server CDC Replica",
        syntax = "mssql-cdc-replica:dataSourceName",
        producerOnly = true,
        category = Category.DATABASE)
public final class MssqlCdcReplicaEndpoint extends DefaultEndpoint implements SnapshotListener {
    @UriPath(description = "The name of the replica's DataSource in the registry.")
    @Metadata(required = true)
    private final String dataSourceName;

    @UriParam
    private ReplicaConfiguration configuration;

    private @Nullable Replica replica;

    MssqlCdcReplicaEndpoint(
            String uri, MssqlCdcReplicaComponent component, String dataSourceName, ReplicaConfiguration configuration) {
        super(uri, component);
        this.dataSourceName = dataSourceName;
        this.configuration = configuration;
    }

    /** Here, and not at the start, because a Kamelet's beans can be found only while its route is built. */
    @Override
    protected void doInit() throws Exception {
        super.doInit();
        replica = new Replica(dataSource(), configuration);
    }

    DataSource dataSource() {
        DataSource dataSource = getCamelContext().getRegistry().lookupByNameAndType(dataSourceName, DataSource.class);
        if (dataSource == null) {
            throw new SetupException(
                    "Write mssql-cdc-replica:<name>, with the name of a DataSource in the registry. It has "
                            + new TreeSet<>(getCamelContext()
                                    .getRegistry()
                                    .findByTypeWithName(DataSource.class)
                                    .keySet())
                            + ".");
        }
        return dataSource;
    }

    @Override
    public Producer createProducer() {
        return new DefaultProducer(this) {
            @Override
            public void process(Exchange exchange) {
                write(exchange);
            }
        };
    }

    private void write(Exchange exchange) {
        Delivery delivery = Delivery.of(exchange);
        List<Event> events = new EventReader(exchange, delivery).read();
        if (delivery != null
                && !delivery.framesSnapshotsFor(this)
                && events.stream().anyMatch(Event::isSnapshotRow)) {
            throw new SetupException(
                    "The consumer cannot see that its route leads to " + this
                            + ", so rows that were deleted unseen would stay. Send there with to(), or set snapshotMarkers=true.");
        }
        if (delivery == null) {
            Objects.requireNonNull(replica).write(events, true, 0);
        } else {
            List<Change> changes = events.stream().map(Event::change).toList();
            Objects.requireNonNull(replica)
                    .write(events, delivery.isOrdered(exchange, this, changes), delivery.family());
            delivery.received(this, changes);
        }
    }

    @Override
    public void onBoundary(SnapshotBoundary boundary, int family) {
        Objects.requireNonNull(replica).follow(boundary, family);
    }

    @Override
    public void onMissedRows(List<Change> rows, int family) {
        Objects.requireNonNull(replica)
                .spare(
                        rows.stream()
                                .map(row -> new Event(row, row.row().values()))
                                .toList(),
                        family);
    }

    @Override
    public Consumer createConsumer(Processor processor) {
        throw new UnsupportedOperationException("mssql-cdc-replica only writes. Use it in to().");
    }

    public String getDataSourceName() {
        return dataSourceName;
    }

    public ReplicaConfiguration getConfiguration() {
        return configuration;
    }

    public void setConfiguration(ReplicaConfiguration configuration) {
        this.configuration = configuration;
    }
}
