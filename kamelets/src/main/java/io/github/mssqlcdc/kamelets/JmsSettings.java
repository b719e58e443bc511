package io.github.mssqlcdc.kamelets;

import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.Objects;
import org.apache.camel.Message;
import org.jspecify.annotations.Nullable;
import org.springframework.jms.support.destination.DestinationResolver;

/** Gives camel-jms the sink's properties, which cannot stand in a URI: they may come from the environment. */
public final class JmsSettings implements DestinationResolver {
    private final String name;
    private final boolean topic;
    private final String duplicateIdProperty;

    /** Checks the properties. */
    public JmsSettings(KameletProperties properties) {
        Options options = properties.read();
        name = options.text("destinationName");
        topic = options.oneOf("destinationType", "queue", "topic").equals("topic");
        duplicateIdProperty = options.text("duplicateIdProperty").strip();
        if (!duplicateIdProperty.matches("\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*")) {
            throw Options.invalid("duplicateIdProperty", "must be a Java identifier, as JMS demands");
        }
    }

    @Override
    public Destination resolveDestinationName(@Nullable Session session, String inUri, boolean pubSub)
            throws JMSException {
        Objects.requireNonNull(session);
        return topic ? session.createTopic(name) : session.createQueue(name);
    }

    /** Lets the broker drop a repeat. */
    public void setDuplicateId(Message message) {
        message.setHeader(duplicateIdProperty, message.getBody(Envelope.class).id());
    }
}
