CMD
PARM A Q1 /* expect: CPD0725 */
