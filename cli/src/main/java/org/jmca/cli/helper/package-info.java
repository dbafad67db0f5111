/** The launcher's helper on another host, which lives as long as its job. */
package org.jmca.cli.helper;
