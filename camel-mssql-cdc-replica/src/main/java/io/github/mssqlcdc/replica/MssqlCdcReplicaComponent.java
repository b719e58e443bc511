package io.github.mssqlcdc.replica;

import io.github.mssqlcdc.change.SetupException;
import io.github.mssqlcdc.support.DidYouMean;
import java.util.Map;
import java.util.Set;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.Metadata;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;

/** The mssql-cdc-replica component. Its options are the defaults of its endpoints. */
@Component("mssql-cdc-replica")
public final class MssqlCdcReplicaComponent extends DefaultComponent {
    @Metadata(label = "advanced", description = "Holds the default options of all endpoints in one object.")
    private ReplicaConfiguration configuration = new ReplicaConfiguration();

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) throws Exception {
        String bean = remaining.strip().replaceFirst("^#(bean:)?", "");
        MssqlCdcReplicaEndpoint endpoint = new MssqlCdcReplicaEndpoint(uri, this, bean, configuration.copy());
        setProperties(endpoint, parameters);
        Set<String> options = getCamelContext()
                .getCamelContextExtension()
                .getEndpointUriFactory("mssql-cdc-replica")
                .propertyNames();
        for (String name : parameters.keySet()) {
            DidYouMean.nearest(name, options, 2).ifPresent(meant -> {
                throw new SetupException("Unknown option " + name + ". Did you mean " + meant + "?");
            });
        }
        return endpoint;
    }

    public ReplicaConfiguration getConfiguration() {
        return configuration;
    }

    public void setConfiguration(ReplicaConfiguration configuration) {
        this.configuration = configuration;
    }
}
