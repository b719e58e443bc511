package io.github.mssqlcdc.kamelets;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.camel.CamelContext;
import org.apache.camel.support.service.ServiceSupport;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.connection.UserCredentialsConnectionFactoryAdapter;

/** The user's connection factory with the sink's login, behind Spring's cache: one connection, and a session for each lane. */
public final class JmsConnections extends CachingConnectionFactory {
    private static final int MOST_LANES = 1000;

    /** Makes no connection yet. */
    public JmsConnections(KameletProperties properties) throws Exception {
        Options options = properties.read();
        CamelContext context = properties.getCamelContext();
        UserCredentialsConnectionFactoryAdapter login = new UserCredentialsConnectionFactoryAdapter();
        login.setTargetConnectionFactory(factory(options, context));
        options.ifGiven("username", login::setUsername);
        login.setPassword(options.text("password", ""));
        setTargetConnectionFactory(login);
        setSessionCacheSize(MOST_LANES);
        context.addService(new ServiceSupport() {
            @Override
            protected void doStop() {
                resetConnection();
            }
        });
    }

    private static ConnectionFactory factory(Options options, CamelContext context) {
        if (options.optional("connectionFactory") != null) {
            return options.bean("connectionFactory", ConnectionFactory.class, context);
        }
        ConnectionFactory only = context.getRegistry().findSingleByType(ConnectionFactory.class);
        if (only == null) {
            throw Options.invalid(
                    "connectionFactory", "is required unless the registry holds exactly one ConnectionFactory");
        }
        return only;
    }

    /** Camel calls this with the login of the application's jms component, which is not the sink's. */
    @Override
    public Connection createConnection(String username, String password) throws JMSException {
        return createConnection();
    }

    /** No message is involved yet, so the broker's own words are safe to pass on. */
    @Override
    protected Connection doCreateConnection() {
        try {
            return super.doCreateConnection();
        } catch (JMSException e) {
            throw new UncheckedIOException(new IOException("Cannot connect to the JMS broker.", e));
        }
    }
}
