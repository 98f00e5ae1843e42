// Programs that never end or wait. The last two would swallow the end of their job if it were an ordinary error.

export const ENDLESS_LOOPS = {
  CLLOOP: { path: 'CLLOOP.CLLE', text: 'PGM\nAGAIN: GOTO CMDLBL(AGAIN)\nENDPGM\n' },
  RPGLOOP: {
    path: 'RPGLOOP.RPGLE',
    text: "**FREE\ndcl-s n packed(31:0);\ndow '1' = '1';\n  n += 1;\nenddo;\n*inlr = *on;\n",
  },
  CLGUARD: {
    path: 'CLGUARD.CLLE',
    text: 'PGM\nMONMSG MSGID(CPF0000 MCH0000) EXEC(GOTO CMDLBL(AGAIN))\nAGAIN: CALL PGM(CLLOOP)\nGOTO CMDLBL(AGAIN)\nENDPGM\n',
  },
  RPGGUARD: {
    path: 'RPGGUARD.RPGLE',
    text: '**FREE\ndow *on;\n  monitor;\n    dow *on;\n    enddo;\n  on-error;\n  endmon;\nenddo;\n*inlr = *on;\n',
  },
};
