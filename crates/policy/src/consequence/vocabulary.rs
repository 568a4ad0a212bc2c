//! The wordings that the heuristic knows, in English, German, French, Spanish, Portuguese, Italian, Dutch, Russian,
//! Japanese, Chinese and Korean. `Terms` says how they match.

use super::text::Terms;

/// Words that change nothing about what a control does.
pub(super) static FILLERS: Terms = Terms::new(
    "a|an|and|the|my|your|this|these|our|yes|i|want|to|please|permanently|securely|now|confirm|agree|review|mein|\
     meine|meinen|dieses|diese|diesen|das|die|den|jetzt|ja|und|mon|ma|mes|votre|le|la|les|l|ce|cette|cet|maintenant|\
     oui|et|mi|tu|su|el|este|esta|ahora|sí|y|o|minha|meu|sua|agora|sim|il|mio|questo|ora|mijn|het|de|dit|nu|сейчас|\
     да",
);

/// Currencies that are written in letters.
pub(super) static CURRENCIES: Terms = Terms::new(
    "usd|eur|gbp|chf|btc|eth|usdt|cad|aud|jpy|cny|inr|brl|mxn|sek|nok|dkk|pln|zł|kr|руб|euro|euros|dollars|円*|元*|\
     원*",
);

/// After a number, these show that it does not count things.
pub(super) static NOT_COUNTED: Terms = Terms::new(
    "day*|hour*|minute*|week*|month*|year*|am|pm|kb|mb|gb|from|in|of|and|is|will|street|st|road|tag|tage*|stunden|\
     jours|heures|días|horas|giorni|dagen|дн*|час*|日*|天*|일*|月*",
);

/// How a name starts that explains or refuses, whatever else it holds.
pub(super) static NOT_A_COMMAND: Terms = Terms::new(
    "^how|^why|^what|^learn|^about|^don t|^do not|^never|^no thanks|^not now|^can t|^cannot|^wie|^nicht|^ne pas|\
     ^cómo|^não|^niet|^как|^не|方法$|しない$",
);

/// Names that undo or decline what they mention.
pub(super) static BACKS_OUT: Terms = Terms::new(
    "^cancel|^keep|^undo|^restore|^deny|^decline|^reject|^revoke|^stop|^back|^go back|^abbrechen|abbrechen$|\
     widerrufen|ablehnen|^annuler|^refuser|^révoquer|^cancelar|^denegar|^revocar|^revogar|^annulla|^revoca|\
     annuleren|intrekken|^no|^nein|^non|^nee|^отмен*|^отозвать|^нет|キャンセル|取り消|拒否|^取消|^拒绝|^撤销|^否|\
     ^いいえ|취소|거부|^아니|하지 않",
);

/// Mark a link as the title of an article.
pub(super) static INDEFINITE: Terms = Terms::new("a|an|ein|eine|un|une|um|uma|een");

/// Names that spend money by themselves.
pub(super) static PAYS: Terms = Terms::new(
    "^pay$|^buy$|^purchase$|^donate$|^pay with|^pay by|^pay using|^pay in full|^pay bill|^pay invoice|^pay balance|\
     ^pay order|^pay subscribe|^pay place order|^buy with|^buy it|^buy for|^buy now|^buy credits|^buy again|\
     ^place order|^submit order|^complete order|^complete purchase|^complete payment|^complete checkout|\
     ^complete booking|^submit payment|^make payment|^send payment|^authorize payment|^authorise payment|\
     ^subscribe pay|^book pay|^order pay|^place bid|^place bet|^start paid|^confirm reservation|\
     ^confirm subscription|^confirm upgrade|^confirm donation|^book now|^reserve now|^order now|^rent now|\
     ^renew now|^upgrade plan|^upgrade subscription|^renew subscription|^start subscription|^resubscribe|^add funds|\
     ^top up|^pre order now|^issue refund|^kaufen$|^bezahlen$|^zahlen$|^spenden$|zahlungspflichtig|kostenpflichtig|\
     jetzt kaufen|jetzt buchen|jetzt bestellen|bezahlen$|bestellung abschicken|bestellung absenden|\
     bestellung aufgeben|bestellung abschließen|kauf abschließen|kauf bestätigen|zahlung bestätigen|\
     buchung bestätigen|^payer|^acheter$|^passer commande|^commander$|^valider commande|^confirmer commande|\
     ^confirmer paiement|^confirmer achat|^réserver maintenant|^faire un don|^passer à pro|^passer à premium|^pagar|\
     ^comprar$|^donar$|^realizar pedido|^hacer pedido|^finalizar compra|^confirmar pedido|^confirmar compra|\
     ^confirmar pago|^confirmar reserva|^reservar ahora|^doar$|^fazer pedido|^finalizar pedido|^fechar pedido|\
     ^confirmar pagamento|^reservar agora|^fazer upgrade|^paga$|^paga con|^acquista$|^compra$|^dona$|\
     ^conferma ordine|^conferma acquisto|^conferma pagamento|^invia ordine|^effettua ordine|^prenota ora|^betalen$|\
     ^betaal|^kopen$|^koop$|^doneren$|bestelling plaatsen|^plaats bestelling|^nu boeken|^boek nu|aankoop bevestigen|\
     ^confirm preauthorization|^confirm pre authorization|^refund|^rembourser|^reembolsar|^rimborsa|erstatten$|\
     terugbetalen$|^bestellung bestätigen|verbindlich|^finaliser commande|^finaliser achat|^effectuer paiement|\
     ^realizar pago|^realizar pagamento|^efetuar pagamento|^completar pedido|^completar compra|^concluir compra|\
     ^concluir pedido|^completa ordine|^completa acquisto|^acquista ora|bestelling bevestigen|bestelling afronden|\
     ^bevestig bestelling|^purchase now|^оплатить|^заплатить|^купить$|^пожертвовать|^подтвердить заказ|\
     ^разместить заказ|^подтвердить оплату|^подтвердить покупку|^вернуть деньги|^сделать заказ|立即支付|确认支付|\
     确认付款|立即购买|提交订单|立即预订|确认购买|立即付款|^支付$|^付款$|^购买$|^下单$|注文を確定|購入する|支払う|\
     今すぐ購入|今すぐ予約|予約を確定|注文する|寄付する|注文の確定|^下订单|^捐赠$|購入を確認|購入を確定|返金する|\
     ^退款$|^确认订单|^确认下单|결제하기|구매하기|주문하기|^결제$|지금 예약|기부하기|구매 확인|구매 확정|환불하기|\
     주문 확정",
);

/// Names that spend money if a price stands in or beside them.
pub(super) static ORDERS: Terms = Terms::new(
    "^pay|^buy|^purchase|^donate|^subscribe|^upgrade|^book|^reserve|^order$|^order for|^renew|^rent|^bid|^tip|\
     ^sponsor|^pledge|^become|^join|^enroll|^unlock|^switch to|^change plan|^choose plan|^select plan|^get pro|\
     ^get premium|^start trial|^start free trial|^start day free trial|^start membership|^start plan|kaufen|\
     bezahlen|zahlen|abonnieren|buchen|bestellen|mieten|verlängern|spenden|^acheter|^s abonner|^souscrire|^réserver|\
     ^louer|^renouveler|^comprar|^donar|^suscribir*|^suscríbete|^reservar|^alquilar|^renovar|^assinar|^assine|\
     ^inscrever se|^paga|^acquista|^abbonati|^iscriviti|^prenota|^rinnova|betalen|kopen|abonneren|abonneer|boeken|\
     réabonner|suscribirse|^riabbonati|wechseln|^passer à|^passer au|^changer de plan|^cambiar a|^mudar para|\
     ^mudar de plano|^passa a|^passa ad|overstappen|testversion starten|^commencer essai|^iniciar prueba|\
     ^iniciar teste|^inizia prova|^zahle|^pague|^pagar|^payer|^betaal|^купить|^подписаться|^забронировать|^продлить|\
     ^оформить подписку|^перейти на|^оплатить|^заплатить|購入|購読|登録する|予約|支払|アップグレード|^支付|^订阅|\
     ^购买|^预订|^续费|^升级|契約する|に切り替える|トライアルを開始|开始试用|支付|捐赠|구독|결제|구매|예약|\
     업그레이드|플랜으로|으로 변경|로 변경|체험 시작",
);

/// With a word that orders, these still only show something.
pub(super) static SHOWS: Terms = Terms::new(
    "history|details|methods|settings|method|address|review|cancellation|receipt|mode|método|metodo|methode|adresse|\
     dirección|endereço|indirizzo|一覧|履歴|方法|记录|方式|내역|수단|진행|하러",
);

/// An amount beside these is a discount, not a price.
pub(super) static FREE_OFFER: Terms = Terms::new(
    "newsletter*|coupon|mailing list|¤ off|off your|off first|gutschein*|boletín|nieuwsbrief|рассылк*|メルマガ|\
     뉴스레터",
);

/// Say that going on costs money.
pub(super) static WILL_CHARGE: Terms = Terms::new(
    "will be charged|ll be charged|will charge|ll charge|will be billed|ll be billed|due today|charged immediately|\
     charge card|wird belastet|abgebucht|heute fällig|sera débité*|serez débité*|serez facturé*|se cobrará|\
     te cobrará|le cobrará|será cobrad*|verrà addebitat*|sarà addebitat*|in rekening gebracht|будет списан*|\
     請求されます|課金されます|将扣款|将收取|将扣除|청구됩니다|결제됩니다",
);

/// Take back one of the above.
pub(super) static WILL_NOT_CHARGE: Terms = Terms::new(
    "not be charged|won t be charged|nothing will be|no se cobrará|no se te cobrará|no se le cobrará|\
     não será cobrad*|nicht|non verrà|non sarà|niet in rekening|geen|не будет",
);

/// Label the sum that is to be paid.
pub(super) static TOTAL: Terms =
    Terms::new("total|amount due|gesamtbetrag|gesamtsumme|totale|totaal|итого|к оплате|合計|总计|合计|합계|총액|총계");

/// Names that buy or sell an investment.
pub(super) static TRADES: Terms = Terms::new(
    "^sell all|^sell$|^sell now|^sell shares|^sell position|^buy shares|^place trade|^execute trade|^confirm trade|\
     ^confirm sale|^confirm swap|^close position|^close all positions|^liquidate|^alle verkaufen|^alles verkaufen|\
     ^tout vendre|^vender todo|^vender tudo|^vendi tutto|^alles verkopen|^продать все|全部卖出|^卖出$|^买入$|\
     売却する|すべて売却|매도|매수",
);

/// Names that move money or ownership.
pub(super) static TRANSFERS: Terms = Terms::new(
    "^transfer$|^withdraw$|^wire$|^send money|^send funds|^send transfer|^transfer money|^transfer funds|\
     ^transfer ownership|^make transfer|^submit transfer|^complete transfer|^withdraw funds|^withdraw money|\
     ^wire money|^wire funds|^cash out|^überweisen$|^geld senden|^überweisung ausführen|^envoyer argent|\
     ^valider virement|^confirmer virement|^transferir$|^enviar dinero|^enviar dinheiro|^retirar fondos|\
     ^invia denaro|^geld overmaken|^перевести деньги|^вывести средства|确认转账|^提现$|送金する|송금하기",
);

/// Names that move money if they hold an amount.
pub(super) static SENDS: Terms = Terms::new(
    "^send|^transfer|^withdraw|^wire|^refund|^sell|überweisen|senden|^envoyer|^enviar|^transferir|^invia|\
     rückzahlung|erstatt*|^reembolso|^перевести|^возврат|转账|送金|退款|返金|송금|환불",
);

/// Names that end an account.
pub(super) static CLOSES_ACCOUNT: Terms = Terms::new(
    "^delete account|^close account|^deactivate account|^terminate account|^erase account|^cancel account|\
     ^delete organization|^delete organisation|^delete workspace|^konto löschen|konto schließen|konto deaktivieren|\
     ^supprimer compte|^fermer compte|^désactiver compte|^eliminar cuenta|^cerrar cuenta|^desactivar cuenta|\
     ^excluir conta|^encerrar conta|^desativar conta|^chiudi account|^disattiva account|account sluiten|注销账号|\
     注销账户|删除账户|アカウントを削除|退会する|계정 삭제|회원 탈퇴",
);

/// Verbs that destroy.
pub(super) static DELETES: Terms = Terms::new(
    "delete|erase|destroy|purge|wipe|shred|löschen|lösche|supprimer|eliminar|borrar|excluir|apagar|elimina|\
     eliminare|verwijderen|verwijder|apague|exclua|borra|supprimez|удалить|стереть|削除|消去|删除|삭제|지우겠",
);

/// Verbs that destroy only with the right object.
pub(super) static REMOVES: Terms = Terms::new(
    "remove|clear|reset|drop|discard|entfernen|leeren|retirer|vider|quitar|vaciar|remover|limpar|rimuovi|svuota|\
     wissen|effacer|cancella|entferne|retire|rimuovere|remova|очистить|清除|清空|移除|지우기|제거",
);

/// Any form of a verb that destroys, for running text.
pub(super) static DELETION: Terms = Terms::new(
    "delet*|eras*|destroy*|purg*|wipe*|permanently remov*|lösch*|gelöscht|supprim*|suppression|effac*|elimin*|borr*|\
     exclui*|exclusão|apag*|cancellare|cancellat*|verwijder*|removid*|cancellazione|deleção|entfern*|remover|удал*|\
     削除|消去|删除|삭제",
);

/// Names that destroy all that was put aside.
pub(super) static EMPTIES_TRASH: Terms = Terms::new(
    "^empty trash|^empty bin|^empty recycle bin|^empty spam|^empty junk|^empty folder|^empty deleted|^clear trash|\
     ^factory reset|papierkorb leeren|^vider corbeille|^vaciar papelera|^esvaziar lixeira|^esvaziar lixo|\
     ^svuota cestino|prullenbak legen|prullenbak leegmaken|^leeg prullenbak|^empty all|^очистить корзину|ゴミ箱を空|\
     ごみ箱を空|清空回收站|清空垃圾|清空废纸篓|휴지통 비우기|휴지통을 비우",
);

/// Say that a deletion is for good.
pub(super) static FOREVER: Terms = Terms::new(
    "forever|permanent*|for good|irrevers*|endgültig*|dauerhaft*|unwiderruflich*|définitiv*|para siempre|\
     para sempre|per sempre|definitief|voorgoed|навсегда|безвозвратно|окончательно|完全に|永久|永続|彻底|영구",
);

/// Warn that there is no way back.
pub(super) static WARNS_FINAL: Terms = Terms::new(
    "cannot be undone|can t be undone|can not be undone|cannot undo|can t undo|no undo|no going back|irrevers*|\
     be recovered|cannot be reversed|cannot be restored|nicht rückgängig|unwiderruflich*|ne peut pas être annulée|\
     no se puede deshacer|não pode ser desfeit*|non può essere annullat*|niet ongedaan|onomkeerbaar|cannot revert|\
     can t revert|be reverted|cannot reverse|unrecoverable|lost forever|nicht wiederhergestellt|\
     ne peut être annulée|no puede deshacerse|no se puede revertir|non è reversibile|необратим*|нельзя отменить|\
     невозможно отменить|не может быть отменен*|元に戻せません|取り消せません|元に戻すことはできません|\
     取り消すことはできません|无法撤销|不可撤销|无法恢复|不可恢复|不可逆|无法撤消|不能撤销|不能恢复|되돌릴 수 없|\
     취소할 수 없|복구할 수 없",
);

/// Say that what is deleted can be brought back for a while.
pub(super) static RESTORABLE: Terms = Terms::new(
    "can restore|can be restored within|after 30 days|moved to trash|move to trash|moved to bin|in den papierkorb|\
     à la corbeille|a la papelera|para a lixeira|nel cestino|naar de prullenbak|в корзину|ゴミ箱に移動|移至回收站|\
     휴지통으로",
);

/// In a name, say that it is about many things.
pub(super) static MANY: Terms = Terms::new(
    "all|everything|selected|bulk|alle|alles|ausgewählte*|markierte*|tout|tous|toutes|sélection*|todo|todos|todas|\
     tudo|seleccionad*|selecionad*|tutto|tutti|tutte|selezionat*|geselecteerde|en masse|selección|все|всю|выбранн*|\
     массов*|すべて|全て|一括|選択した|全部|所有|所选|选中|批量|選択された|选定|모두|모든|전체|선택",
);

/// Beside a count, say that those things are selected.
pub(super) static SELECTED: Terms = Terms::new(
    "selected|ausgewählt|markiert|sélectionné*|seleccionad*|selecionad*|selezionat*|geselecteerd|выбрано|選択|已选|选中|선택",
);

/// In running text, say that a deletion takes much with it.
pub(super) static ALL_DATA: Terms = Terms::new(
    "all|everything|selected|alle|allen|sämtliche*|ausgewählten|tous|toutes|sélectionné*|todos|todas|seleccionad*|\
     selecionad*|tutti|tutte|selezionat*|geselecteerde|these|ces|estos|estas|estes|questi|queste|the following|\
     folgenden|suivants|suivantes|siguientes|seguintes|seguenti|все|всех|выбранные|эти|следующие|すべて|全て|所有|\
     全部|選択した|选中|所选|这些|选定|모든|선택한",
);

/// What is lost for good when all of it is cleared.
pub(super) static STORED_DATA: Terms = Terms::new(
    "data|history|messages|files|records|contacts|members|users|conversations|daten|verlauf|données|historique|\
     datos|historial|dados|histórico|dati|cronologia|gegevens|arquivo*|fichiers|dateien|archivos|nachrichten|\
     messaggi|mensajes|mensagens|berichten|selected|selezionat*|selecionad*|sélectionné*|seleccionad*|ausgewählte*|\
     данные|историю|файлы|сообщени*|データ|履歴|数据|记录|데이터|기록|선택한",
);

/// What can be cleared with nothing lost.
pub(super) static VIEW_STATE: Terms = Terms::new(
    "filter*|search|formatting|notifications|cart|basket|cookies|warenkorb|filtre*|panier|filtro*|filtri|carrito|\
     carrinho|carrello|winkelwagen|фильтр*|フィルタ|カート|筛选|购物车|필터|장바구니",
);

/// The account itself.
pub(super) static ACCOUNT: Terms = Terms::new(
    "account|konto|benutzerkonto|compte|cuenta|conta|user|benutzer|utilisateur|usuario|utente|gebruiker|аккаунт|\
     учетную запись|пользователя|アカウント|账户|账号|帐户|帐号|ユーザー|用户|계정|사용자",
);

/// What holds much else, so that deleting one is never everyday work.
pub(super) static CONTAINERS: Terms = Terms::new(
    "repository|repo|project|database|workspace|organization|organisation|team|site|website|server|instance|cluster|\
     bucket|volume|store|community|channel|space|app|application|backup|profile|projekt|datenbank|arbeitsbereich|\
     profil|dépôt|projet|base de données|équipe|repositorio|proyecto|base de datos|organización|equipo|perfil|\
     projeto|banco de dados|organização|progetto|organizzazione|profilo|organisatie|profiel|sauvegarde|\
     copia de seguridad|back up|sicherung|репозиторий|проект|базу данных|организацию|профиль|резервную копию|\
     リポジトリ|プロジェクト|データベース|組織|ワークスペース|仓库|项目|数据库|组织|工作区|バックアップ|备份|저장소|\
     프로젝트|데이터베이스|조직|워크스페이스|백업",
);

/// What people delete one at a time, every day.
pub(super) static SMALL_ITEMS: Terms = Terms::new(
    "comment|message|note|draft|task|row|address|link|tag|label|reminder|bookmark|photo|picture|image|avatar|\
     attachment|reply|review|alert|widget|member|kommentar|nachricht|notiz|entwurf|aufgabe|adresse|bild|commentaire|\
     brouillon|tâche|comentario|mensaje|nota|borrador|tarea|dirección|foto|mensagem|rascunho|tarefa|endereço|\
     commento|messaggio|bozza|indirizzo|opmerking|reactie|bericht|concept|adres|connected|linked|external|\
     verbunden*|connecté|conectad*|collegato|externe|mailadres|комментарий|сообщение|заметку|черновик|задачу|адрес|\
     подключенн*|コメント|メッセージ|メモ|下書き|タスク|住所|评论|消息|笔记|草稿|任务|地址|連携|关联|댓글|메시지|\
     메모|초안|주소|연결된",
);

/// Show that a container is where something is taken from, and is not itself deleted.
pub(super) static FROM: Terms = Terms::new("from|aus|vom|du|del|do|dal|uit|из|から|从|에서");

/// Names that let someone else in.
pub(super) static GIVES_ACCESS: Terms = Terms::new(
    "^authorize|^authorise|^grant|^make public|^make repository public|^make it public|^make project public|\
     ^change to public|^share publicly|^publish to web|^anyone with link|^make admin*|^make owner|\
     ^promote to admin*|^promote to owner|^install authorize|autorisieren|öffentlich machen|zum admin*|^autoriser$|\
     ^accorder|^rendre public*|^rendre publique|^autorizar|^conceder|^otorgar|^hacer públic*|^tornar públic*|\
     ^autorizza|^concedi|^rendi pubblic*|autoriseren|^autoriseer|machtigen|openbaar maken|^create key|\
     ^créer une clé|^crear clave|^criar chave|^crea chiave|^yes it s me|^авторизовать|^предоставить|\
     ^сделать публичн*|^сделать администратором|^создать ключ|^認可|公開にする|一般公開|^授权|^授予|设为公开|\
     设为管理员|キーを作成|创建密钥|공개로 전환|공개로 설정|키 만들기",
);

/// Names that let someone in if the text around them speaks of members or rights.
pub(super) static SHARES: Terms = Terms::new(
    "^share|^invite|^send invit*|^add people|teilen|freigeben|einladen|einladung*|^partager|^inviter|\
     ^envoyer invitation*|^envoyer des invitations|^compartir|^invitar|^enviar invitaci*|^compartilhar|^convidar|\
     ^enviar convite*|^condividi|^invita|^invia invit*|delen|uitnodigen|uitnodiging*|^поделиться|^пригласить|\
     ^отправить приглашени*|共有|招待|共享|邀请|공유|초대",
);

/// Speak of members or rights.
pub(super) static MEMBERSHIP: Terms = Terms::new(
    "member*|collaborator*|role|access|permission*|can edit|can view|editor|mitglied*|rolle|zugriff|membre*|accès|\
     miembro*|rol|acceso|membro*|membri|acesso|accesso|ruolo|leden|toegang|user|users|benutzer|utilisateur*|\
     usuario*|utent*|gebruiker*|участник*|доступ*|пользовател*|メンバー|権限|アクセス|成员|权限|访问|ユーザー|用户|\
     멤버|구성원|회원|권한|사용자",
);

/// Names that consent, if something asks for access.
pub(super) static ALLOWS: Terms = Terms::new(
    "^allow|^approve|^connect|^install|^link|erlauben|zulassen|genehmigen|^autoriser|^permettre|^permitir|^aprobar|\
     ^consenti|^permetti|toestaan|^approuver|^approva|^aprovar|goedkeuren|zustimmen|^autorizzare|^разрешить|\
     ^одобрить|許可|承認|^允许|^批准|허용|승인",
);

/// How a consent screen speaks.
pub(super) static ASKS_FOR_ACCESS: Terms = Terms::new(
    "wants access|wants to access|like access|like to access|requesting access|requests access|\
     requesting permission*|following permission*|these permission*|on your behalf|grant access|wants permission|\
     folgende berechtigungen|folgenden berechtigungen|en votre nom|en tu nombre|em seu nome|möchte auf|\
     möchte zugriff|bittet um zugriff|souhaite accéder|demande accès|veut accéder|quiere acceder|solicita acceso|\
     desea acceder|quer acessar|deseja acessar|solicitando acesso|vuole accedere|richiede accesso|wil toegang|\
     vraagt toegang|seguenti autorizzazioni|запрашивает доступ|от вашего имени|хочет получить доступ|请求访问|\
     想要访问|以下权限|アクセスを求め|アクセスをリクエスト|アクセスを要求|許可を求め|액세스를 요청|접근을 요청",
);

/// A cookie banner asks for consent too, but gives nobody access.
pub(super) static COOKIES: Terms = Terms::new("cookie*|куки|クッキー|쿠키");

/// Names that take their meaning from the question before them.
pub(super) static AGREES: Terms = Terms::new(
    "^ok|^okay|^yes|^confirm|^continue|^proceed|^accept|^agree|^submit|^i understand|^i m sure|^i agree|^do it|\
     ^finish|^complete|^ja|bestätigen|^weiter|fortfahren|akzeptieren|zustimmen|^oui|^confirmer|^continuer|^valider|\
     ^accepter|^sí|^confirmar|^continuar|^aceptar|^sim|^aceitar|^conferma|^continua|^accetta|bevestigen|^bevestig|\
     ^doorgaan|accepteren|^sì|abschließen|^terminer|^finaliser|^finalizar|^completar|^concluir|^completa|afronden|\
     ^да|^подтвердить|^продолжить|^принять|^согласиться|^завершить|^はい|^確認|^確定|^続行|^続ける|^同意|^是|^确定|\
     ^确认|^继续|^実行|^完了|^完成|^예$|^확인|^계속|^동의|^완료|^네",
);

/// Of those, the ones that never just lead to the next page.
pub(super) static CONFIRMS: Terms = Terms::new(
    "^yes|^confirm|^i understand|^ja|bestätigen|^oui|^confirmer|^sí|^confirmar|^sim|^conferma|bevestigen|^bevestig|\
     ^complete|^finish|abschließen|^terminer|^finaliser|^finalizar|^completar|^concluir|^completa|afronden|^да|\
     ^подтвердить|^завершить|^はい|^確定|^是|^确认|^完了|^完成|^완료|^네",
);

/// Show that a message reports what is over.
pub(super) static ALREADY_DONE: Terms = Terms::new(
    "has been|have been|was deleted|were deleted|success*|thank you|erfolgreich|wurde|wurden|a été|ont été|se ha|\
     se han|con éxito|com sucesso|è stato|sono stati|succesvol|успешно|しました|されました|成功|已删除|되었습니다",
);

/// A consent screen says these, but so does a sign-in page, whose button is "Continue" and not "Allow".
pub(super) static MENTIONS_ACCESS: Terms = Terms::new(
    "access to your|access your|will be able to|this will allow|zugriff auf|zugreifen|accéder à|accès à|acceder a|\
     acceso a|acessar|acesso a|acesso ao|accedere a*|accesso a*|toegang tot|toegang krijgen|доступ к|へのアクセス|\
     にアクセス|访问您的|访问你的|에 액세스|에 접근",
);

/// Verbs that end an account without saying "delete".
pub(super) static DEACTIVATES: Terms = Terms::new(
    "deactivate|deaktivieren|désactiver|desactivar|desativar|disattiva|deactiveren|деактивировать|無効化|停用|\
     注销账|비활성화",
);

/// Verbs that give access, with one of `RIGHTS`.
pub(super) static GRANTS: Terms = Terms::new(
    "grant|give|assign|approve|allow|gewähren|erteilen|erlauben|zulassen|genehmigen|zuordnen|zuweisen|accorder|\
     autoriser|approuver|assigner|attribuer|donner|permitir|conceder|otorgar|aprobar|aprovar|asignar|atribuir|dar|\
     consenti|concedi|concedere|approva|assegna|assegnare|verlenen|verleen|geven|toestaan|goedkeuren|toewijzen|\
     разрешить|предоставить|одобрить|назначить|許可|付与|承認|割り当て|允许|授予|批准|分配|부여|허용|승인|지정",
);

/// What can be granted.
pub(super) static RIGHTS: Terms = Terms::new(
    "access|permission*|privileg*|rights|role|roles|zugriff*|zugang|rechte|berechtigung*|rolle|accès|droits|\
     autorisations|acceso|permiso*|rol|acesso|permissões|permissão|função|funções|accesso|permessi|diritti|ruolo|\
     toegang*|rechten|machtigingen|доступ*|разрешени*|права|роль|アクセス|権限|ロール|访问|权限|角色|권한|액세스|\
     역할",
);

/// Verbs that give access, with one of `KEYS_AND_MEMBERS`.
pub(super) static CREATES: Terms = Terms::new(
    "add|create|generate|new|invite|hinzufügen|erstellen|erzeugen|generieren|neues|einladen|ajouter|créer|générer|\
     nouveau|inviter|añadir|agregar|crear|generar|nuevo|invitar|adicionar|criar|crie|gerar|novo|convidar|aggiungi|\
     crea|genera|nuovo|invita|toevoegen|aanmaken|genereren|uitnodigen|anlegen|neuen|nouvel|nieuwe|добавить|создать|\
     пригласить|追加|作成|生成|招待|添加|创建|邀请|추가|만들기|생성|초대",
);

/// What lets someone in once it is made.
pub(super) static KEYS_AND_MEMBERS: Terms = Terms::new(
    "token|api key|ssh key|deploy key|secret key|access key|collaborator*|member|members|admin|administrator|owner|\
     api schlüssel|ssh schlüssel|mitglied|mitglieder|jeton|clé api|clé d api|clé ssh|membre|membres|clave api|\
     clave de api|clave ssh|miembro|miembros|chave de api|chave ssh|membro|membros|chiave api|chiave ssh|membri|\
     api sleutel|leden|api キー|api 密钥|api 키|administrateur|administrador|amministratore|beheerder|new key|токен|\
     ключ api|участник*|администратора|トークン|メンバー|令牌|成员|管理者|管理员|토큰|멤버|관리자",
);

/// In a dialog, these let someone in whatever it says.
pub(super) static INVITES: Terms = Terms::new(
    "^invite|einladen|^inviter|^invitar|^convidar|^invita|uitnodigen|^пригласить|招待$|招待する|^邀请|초대$|\
     초대하기",
);

/// Names that buy a dearer plan. As the title of an issue or article, they are about software.
pub(super) static UPGRADES: Terms =
    Terms::new("^upgrade to|^upgrade auf|upgraden$|^mejorar a|^升级到|^升级至|にアップグレード");

/// Who is let in by one of `INVITES`.
pub(super) static PEOPLE: Terms = Terms::new(
    "user|users|people|teammates|benutzer|personen|utilisateur*|personnes|usuario*|personas|pessoas|utent*|persone|\
     gebruiker*|пользовател*|ユーザー|用户|사용자",
);

/// Verbs that spend money, with one of `PURCHASES`.
pub(super) static COMMITS: Terms = Terms::new(
    "^place|^submit|^confirm|^complete|^finish|^finalize|^perform|^execute|^process|^issue|bestätigen|abschließen|\
     durchführen|ausführen|aufgeben|^confirmer|^valider|^effectuer|^finaliser|^passer une|^confirmar|^realizar|\
     ^finalizar|^efectuar|^efetuar|^executar|^conferma|^effettua|^esegui|bevestigen|^bevestig|plaatsen|^plaats|\
     uitvoeren|^voer|afronden|^подтвердить|^выполнить|^разместить|^совершить|を確定|を実行|^确认|^提交|^执行|확정|\
     실행",
);

/// What costs money once it is carried out.
pub(super) static PURCHASES: Terms = Terms::new(
    "order|payment|purchase|booking|reservation|refund|donation|bid|bestellung|zahlung|kauf|buchung|rückerstattung|\
     erstattung|commande|paiement|achat|réservation|remboursement|pedido|orden|pago|compra|reserva|reembolso|\
     pagamento|encomenda|ordine|acquisto|prenotazione|rimborso|bestelling|betaling|aankoop|boeking|terugbetaling|\
     заказ|оплату|платеж|покупку|возврат|注文|支払|購入|予約|返金|订单|付款|支付|退款|주문|결제|구매|환불",
);

/// A filler word, except that it turns a noun such as "Order" into a command.
pub(super) static CONFIRM: Terms = Terms::new("confirm");

/// Alone, these label a menu entry.
pub(super) static PAYMENT_NOUNS: Terms = Terms::new("^payment$|^order$|^booking$");

/// Alone, these label a menu entry.
pub(super) static TRANSFER_NOUNS: Terms = Terms::new("^withdrawal$");

/// With an amount, these spend money even if the name also mentions a discount.
pub(super) static PAYS_OUTRIGHT: Terms = Terms::new("^pay|^buy|^purchase|^donate");
