package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.Change;
import io.github.mssqlcdc.change.Replica;
import io.github.mssqlcdc.change.ReplicaLink;
import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.replica.jdbc.JdbcTarget;
import io.github.mssqlcdc.replica.plan.Event;
import io.github.mssqlcdc.replica.plan.Layout;
import io.github.mssqlcdc.replica.plan.ReplicaWriter;
import io.github.mssqlcdc.replica.spi.Target;
import io.github.mssqlcdc.route.Delivery;
import java.util.List;
import java.util.Objects;
import java.util.Set;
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
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's hidden tag.
public final class MssqlCdcReplicaEndpoint extends DefaultEndpoint implements Replica {
    @UriPath(description = "The name of the replica's DataSource in the registry.")
    @Metadata(required = true)
    private final String dataSourceName;

    @UriParam
    private ReplicaConfiguration configuration;

    private @Nullable DataSource dataSource;
    private @Nullable Target target;

    MssqlCdcReplicaEndpoint(
            String uri, MssqlCdcReplicaComponent component, String dataSourceName, ReplicaConfiguration configuration) {
        super(uri, component);
        this.dataSourceName = dataSourceName;
        this.configuration = configuration;
    }

    /** Finds the DataSource before the start, because a Kamelet's beans can be found only while its route is built. */
    @Override
    protected void doInit() throws Exception {
        super.doInit();
        target();
    }

    synchronized Target target() {
        if (target == null) {
            dataSource = findDataSource();
            target = new JdbcTarget(dataSource);
        }
        return target;
    }

    Layout layout() {
        return new Layout(
                configuration.isHistory(),
                configuration.isSoftDelete(),
                configuration.getSchema(),
                configuration.getDatabaseColumn());
    }

    private DataSource findDataSource() {
        DataSource found = getCamelContext().getRegistry().lookupByNameAndType(dataSourceName, DataSource.class);
        if (found == null) {
            throw new SetupException(
                    "Write mssql-cdc-replica:<name>, with the name of a DataSource in the registry. The registry has "
                            + new TreeSet<>(getCamelContext()
                                    .getRegistry()
                                    .findByTypeWithName(DataSource.class)
                                    .keySet())
                            + ".");
        }
        return found;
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
        if (delivery == null) {
            throw new SetupException(
                    "This Exchange does not come from a mssql-cdc consumer, so nothing would notice if " + this
                            + " lost rows. Send the changes there from the consumer's route, with no broker in between.");
        }
        List<Event> events = new EventReader(exchange, delivery).read();
        if (events.isEmpty()) {
            return;
        }
        if (!(delivery.linkTo(this) instanceof ReplicaWriter writer)) {
            throw new SetupException(
                    "The consumer cannot see that its route leads to " + this
                            + ", so a snapshot would not remove the rows that the source no longer has. Send to the replica with to(), or set snapshotMarkers=true.");
        }
        List<Change> changes = events.stream().map(Event::change).toList();
        writer.write(delivery.origin(), events, delivery.isOrdered(exchange, this, changes));
        delivery.received(this, changes);
    }

    /**
     * Only the component itself uses this member.
     *
     * @hidden
     */
    @Override
    public String schema() {
        return Objects.requireNonNullElse(configuration.getSchema(), "");
    }

    /**
     * Only the component itself uses this member.
     *
     * @hidden
     */
    @Override
    public synchronized boolean writesTo(@Nullable Object other) {
        target();
        return Objects.equals(dataSource, other);
    }

    /**
     * Only the component itself uses this member.
     *
     * @hidden
     */
    @Override
    public ReplicaLink link(boolean sharesCheckpoint, Set<Replica> all) {
        return new ReplicaWriter(target(), layout(), () -> otherLayouts(all), !sharesCheckpoint);
    }

    private List<Layout> otherLayouts(Set<Replica> all) {
        Layout own = layout();
        return all.stream()
                .filter(other -> other.writesTo(dataSource))
                .map(other -> ((MssqlCdcReplicaEndpoint) other).layout())
                .filter(other -> Objects.equals(other.schema(), own.schema()) && !other.equals(own))
                .toList();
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
