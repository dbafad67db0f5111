/** What the contract test kits share. */
package org.jmca.junit.kit;
