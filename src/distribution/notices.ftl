Third-party software in this distribution
=========================================

lib/ holds the libraries below as their makers published them, each under its own licence. Where
a library comes with licence and notice files, they are inside its jar. tidemark.jar repackages
the two JDBC drivers, Flink's JDBC connector, Jackson, SnakeYAML, Guess Encoding, Failsafe and
picocli, and for Entra ID the Azure SDK, MSAL4J, Netty, Reactor, Reactive Streams and JNA. JNA
is offered under the LGPL 2.1 or the Apache License 2.0, and is used under the latter.

The embedded-postgres-binaries jars, which only the sandbox uses, contain PostgreSQL (PostgreSQL
License, https://www.postgresql.org/about/licence/) and the native libraries that it is linked
with. Those keep their own licences; the one listed here is that of the packaging.

<#list dependencyMap as entry>
<#assign library = entry.getKey()/>
${library.groupId}:${library.artifactId}:${library.version}
    ${entry.getValue()?join("; ")}
<#if library.url??>
    ${library.url}
</#if>

</#list>
