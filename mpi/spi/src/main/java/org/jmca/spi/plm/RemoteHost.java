package org.jmca.spi.plm;

/**
 * Another host, as a host list or an allocation names it.
 *
 * @param user empty for the login that the user's own settings choose
 * @param port of its login service; 0 for the usual one
 */
public record RemoteHost(String name, String user, int port) {}
