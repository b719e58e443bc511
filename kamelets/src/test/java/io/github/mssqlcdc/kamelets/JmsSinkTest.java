package io.github.mssqlcdc.kamelets;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Phaser;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.camel.component.jms.JmsComponent;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JmsSinkTest extends KameletScenario {
    private static final String SINK = "kamelet:mssql-cdc-jms-sink?destinationName=changes";

    private final ActiveMQConnectionFactory factory = new ActiveMQConnectionFactory("vm://0");
    private EmbeddedActiveMQ broker;

    @BeforeEach
    void startBroker() throws Exception {
        ConfigurationImpl configuration = new ConfigurationImpl();
        configuration
                .setPersistenceEnabled(false)
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .addAcceptorConfiguration("vm", "vm://0");
        configuration.setBrokerInstance(directory.toFile());
        broker = new EmbeddedActiveMQ().setConfiguration(configuration).start();
        beans.put("broker", factory);
    }

    @AfterEach
    void stopBroker() throws Exception {
        stop();
        factory.close();
        broker.stop();
    }

    private List<TextMessage> take(int count) {
        try (JMSContext jms = factory.createContext();
                JMSConsumer consumer = jms.createConsumer(jms.createQueue("changes"))) {
            return Stream.generate(() -> (TextMessage) consumer.receive(10_000))
                    .limit(count)
                    .toList();
        }
    }

    @Test
    void sendsPersistentMessagesGroupedByKeyWhateverTheApplicationsJmsComponentDoes() throws Exception {
        JmsComponent jms = new JmsComponent();
        jms.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        jms.setTimeToLive(60_000);
        jms.setUsername("other");
        jms.setPassword("other");
        beans.put("jms", jms);
        insert(7);
        start(routes -> routes.from(SOURCE).to(SINK));

        TextMessage message = take(1).get(0);
        JsonNode body = JSON.readTree(message.getText());
        assertThat(body.at("/after/note").asText()).isEqualTo(TRICKY);
        assertThat(message.getJMSDeliveryMode()).isEqualTo(DeliveryMode.PERSISTENT);
        assertThat(message.getJMSExpiration()).isZero();
        assertThat(message.getStringProperty("JMSXGroupID")).isEqualTo(db.name() + ".dbo.orders:{\"id\":7}");
        assertThat(message.getStringProperty("cdcOperation")).isEqualTo("INSERT");
        assertThat(message.getStringProperty("cdcTable")).isEqualTo("orders");
        assertThat(message.getStringProperty("cdcLsn"))
                .isEqualTo(body.get("lsn").asText());
    }

    @Test
    void letsTheBrokerDropTheRepeatedPartOfAGroup() throws Exception {
        startSink(SINK + "&connectionFactory=broker");
        String keyless = envelope("e1", "a", "null");
        send(keyless);
        send("[" + keyless + "," + envelope("e2", "a", "{\"k\":\"" + TRICKY + "\"}") + "]");

        assertThat(take(2))
                .extracting(message -> message.getStringProperty("JMSXGroupID"))
                .containsExactly("shop.dbo.a", "shop.dbo.a:{\"k\":\"" + TRICKY + "\"}");
    }

    @ParameterizedTest
    @CsvSource({
        "abc, ABC",
        "abc, 'abc  '",
        "Straße, STRASSE",
        "Müller, mueller",
        "Łódź, lodz",
        "ＡＢ, ab",
        "a😀, a",
        "カ, か",
        "2026-01-01T01:00:00+01:00, 2026-01-01T00:00:00Z"
    })
    void keysThatTheServerMayHoldEqualShareAGroup(String one, String other) throws Exception {
        startSink(SINK);

        List<String> keys = List.of(one, other, "xyz");
        for (int i = 0; i < keys.size(); i++) {
            send(envelope("e" + i, "a", "{\"k\":\"" + keys.get(i) + "\",\"n\":1.50}"));
        }

        List<TextMessage> messages = take(3);
        assertThat(messages.get(0).getStringProperty("JMSXGroupID"))
                .isEqualTo(messages.get(1).getStringProperty("JMSXGroupID"));
        assertThat(messages.get(2).getStringProperty("JMSXGroupID"))
                .isEqualTo("shop.dbo.a:{\"k\":\"xyz\",\"n\":1.50}")
                .isNotEqualTo(messages.get(0).getStringProperty("JMSXGroupID"));
        assertThat(JSON.readTree(messages.get(0).getText()).at("/key/k").asText())
                .isEqualTo(one);
    }

    /** The JMS object, and those that it makes, each of which reports its calls first. */
    private static <T> T watched(Class<T> type, Object target, BiConsumer<String, Object[]> calls) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    calls.accept(method.getName(), arguments);
                    Object result = method.invoke(target, arguments);
                    return method.getName().matches("create(Connection|Session|Producer)")
                            ? watched(method.getReturnType(), result, calls)
                            : result;
                }));
    }

    @Test
    void lanesSendSideBySideOverOneConnectionOfTheFactorysOwnLogin() throws Exception {
        List<Object[]> logins = new CopyOnWriteArrayList<>();
        Phaser sending = new Phaser(4);
        beans.put("broker", watched(ConnectionFactory.class, factory, (method, arguments) -> {
            if (method.equals("createConnection")) {
                logins.add(arguments);
            } else if (method.equals("send")) {
                sending.arriveAndAwaitAdvance();
            }
        }));
        source("concurrency", 16);
        db.execute("INSERT dbo.orders SELECT value, N'x' FROM GENERATE_SERIES(1, 4)");
        start(routes -> routes.from(SOURCE).to(SINK));

        try {
            await().until(() -> sending.getPhase() > 0);
        } finally {
            sending.forceTermination();
        }

        assertThat(take(4)).doesNotContainNull();
        assertThat(logins).singleElement().isNull();
    }

    @Test
    void takesALoginATopicAndAnotherDuplicateIdProperty() throws Exception {
        List<Object> login = new CopyOnWriteArrayList<>();
        beans.put("broker", watched(ConnectionFactory.class, factory, (method, arguments) -> {
            if (method.equals("createConnection")) {
                login.addAll(List.of(arguments));
            }
        }));
        try (JMSContext jms = factory.createContext();
                JMSConsumer consumer = jms.createConsumer(jms.createTopic("changes"))) {
            startSink(
                    SINK
                            + "&destinationType=topic&username=cdc&password=RAW(env:SHOP_PASSWORD)&duplicateIdProperty=RAW(dedupId)");

            send(envelope("e1", "a", "null").replace("\"lsn\":\"01\"", "\"version\":7"));

            jakarta.jms.Message message = consumer.receive(10_000);
            assertThat(message.getStringProperty("dedupId")).isEqualTo("e1");
            assertThat(message.getObjectProperty("cdcVersion")).isEqualTo(7L);
            assertThat(message.propertyExists("cdcLsn")).isFalse();
        }
        assertThat(login).containsExactly("cdc", System.getenv("SHOP_PASSWORD"));
    }

    @Test
    void whatTheBrokerSaysOfAMessageIsNotPassedOn() throws Exception {
        beans.put("broker", watched(ConnectionFactory.class, factory, (method, arguments) -> {
            if (method.equals("send")) {
                throw new IllegalStateException("No room for hunter2");
            }
        }));
        startSink(SINK);

        assertThatThrownBy(() -> send(envelope("e1", "a", "null")))
                .hasCauseInstanceOf(IOException.class)
                .satisfies(failure -> assertThat(trace(failure))
                        .contains("e1", "IllegalStateException")
                        .doesNotContain("hunter2"));
    }

    @Test
    void failsWhileTheBrokerIsDownAndThenReconnects() throws Exception {
        startSink(SINK);
        send(envelope("e1", "a", "null"));
        broker.stop();
        assertThatThrownBy(() -> send(envelope("e2", "a", "null"))).hasCauseInstanceOf(IOException.class);
        // The client tells of the broken connection on another thread. Until then, sends fail on that connection.
        await().untilAsserted(() -> assertThatThrownBy(() -> send(envelope("e2", "a", "null")))
                .cause()
                .hasMessage("Cannot connect to the JMS broker.")
                .hasCauseInstanceOf(JMSException.class));
        startBroker();
        send(envelope("e2", "a", "null"));

        assertThat(take(1).get(0).getStringProperty("cdcEventId")).isEqualTo("e2");
    }
}
