PGM
  DCL &C *CHAR 3
  DCL &N *DEC (3 0)
  MONMSG CPF0000 EXEC(RETURN) /* expect: SFX1104 */
  CHGVAR &NOSUCH 1 /* expect: CPD0727 */
  IF (&C = &N) RETURN /* expect: CPD0711 */
  CHGVAR &N (&C + 1) /* expect: CPD0712 */
  CHGVAR &N (1 +) /* expect: SFX1101 */
  CHGVAR &C %SST(&C 1) /* expect: SFX1105 */
  CHGVAR &C %NOSUCH(&C) /* expect: SFX0001 */
  GOTO NOWHERE /* expect: CPD0725 */
  LEAVE /* expect: CPD0714 */
  CRTLIB A BOGUS(1) /* expect: CPD0043 */
  CRTLIB /* expect: CPD0072 */
  CRTLIB 1ABC /* expect: CPD0078 */
  RTVJOBA USER(&C) /* expect: CPD0784 */
  RTVJOBA USER(&N) /* expect: CPD0783 */
  CALLSUBR NOSUCH /* expect: SFX1106 */
  RCVF /* expect: SFX1107 */
  CHGVAR &N 1
ENDPGM
