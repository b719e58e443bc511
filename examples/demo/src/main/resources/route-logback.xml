<configuration>
  <!-- For ./demo route: what the reader's route logs, and the warnings of Camel and the component. -->
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%msg%n</pattern>
    </encoder>
  </appender>
  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
  <logger name="org.apache.camel" level="WARN"/>
  <logger name="io.github.mssqlcdc" level="WARN"/>
  <logger name="com.zaxxer.hikari" level="WARN"/>
</configuration>
